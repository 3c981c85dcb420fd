#include "glean.h"

#include "../fuzz/laws.h"
#include "base/buffer.h"

static tg_report *latest;
static struct buffer words;

const tg_report *glean_with(const char *log, enum tg_option option, const char *value)
{
    tg_options *options = tg_options_new();
    if (value)
        ck_assert_int_eq(tg_options_set(options, option, value), TG_OK);
    tg_report_free(latest);
    latest = laws_parse(span_of(log), SIZE_MAX, options);
    tg_options_free(options);
    ck_assert_ptr_nonnull(latest);
    ck_assert_pstr_eq(laws_check(span_of(log), 0), NULL);
    return latest;
}

const char *gleaned_words(void)
{
    words.length = 0;
    for (size_t r = 0; r < latest->runs.count; r++) {
        const struct tg_run *run = latest->runs.items[r];
        buffer_format(&words, "%s%s", r ? "; " : "", state_name(run->state));
        if (run->unnamed)
            buffer_format(&words, "+%zu", run->unnamed);
        for (size_t t = 0; t < run->test_count; t++) {
            buffer_format(&words, " %s=%s", run->tests[t]->id, status_name(run->tests[t]->status));
            if (run->tests[t]->extra->retry)
                buffer_format(&words, "*%zu", test_retry_count(run->tests[t]));
        }
    }
    return buffer_text(&words);
}

const char *glean(const char *log)
{
    glean_with(log, TG_OPTION_CAPTURE, NULL);
    return gleaned_words();
}

const struct tg_run *gleaned_run(size_t run)
{
    ck_assert_uint_lt(run, latest->runs.count);
    return latest->runs.items[run];
}

const struct tg_test *gleaned_test(size_t run, size_t test)
{
    ck_assert_uint_lt(test, gleaned_run(run)->test_count);
    return gleaned_run(run)->tests[test];
}
