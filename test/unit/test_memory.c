/* Fails each of the library's own allocations in turn. The Makefile links calloc and realloc through these wrappers. */
#include "base/memory.h"
#include "samples.h"
#include "testglean.h"
#include "unit.h"

#include <errno.h>

static size_t allocations_left = SIZE_MAX;
static bool has_failed;

static bool may_allocate(void)
{
    if (allocations_left-- > 0)
        return true;
    has_failed = true;
    errno = ENOMEM;
    return false;
}

void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *items, size_t size) __asm__("__real_realloc");
void *failing_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *failing_realloc(void *items, size_t size) __asm__("__wrap_realloc");

void *failing_calloc(size_t count, size_t size)
{
    return may_allocate() ? real_calloc(count, size) : NULL;
}

void *failing_realloc(void *items, size_t size)
{
    return may_allocate() ? real_realloc(items, size) : NULL;
}

static enum tg_error merge(void *user, tg_report *report)
{
    return tg_report_merge(user, report);
}

static enum tg_error write_triage(const tg_report *report, const tg_options *options, FILE *sink)
{
    enum tg_verdict verdict = TG_VERDICT_PASSED;
    tg_triage *triage = tg_triage_new(options);
    enum tg_error error = triage ? tg_triage_add(triage, report) : TG_ERROR_MEMORY;
    error = error ? error : tg_triage_finish(triage, &verdict);
    for (enum tg_format format = TG_FORMAT_JUNIT; !error && tg_format_supports(format, TG_USE_REPORT); format++)
        if (tg_format_supports(format, TG_USE_TRIAGE))
            error = tg_triage_write(triage, format, sink);
    tg_triage_free(triage);
    return error;
}

static enum tg_error write_all(tg_report *report, tg_history *history, const tg_options *options, FILE *sink)
{
    bool regression = false;
    enum tg_error error = tg_history_add(history, report);
    for (enum tg_format format = TG_FORMAT_JUNIT; !error && tg_format_supports(format, TG_USE_REPORT); format++) {
        error = tg_report_write(report, format, sink, options);
        if (!error && tg_format_supports(format, TG_USE_DIFF))
            error = tg_diff_write(report, report, format, sink, options, &regression);
        if (!error && tg_format_supports(format, TG_USE_HISTORY))
            error = tg_history_write(history, format, sink, options);
    }
    error = error ? error : write_triage(report, options, sink);
    return error ? error : tg_report_select(report, options);
}

static enum tg_error do_everything(const char *path, bool writes, FILE *sink)
{
    tg_options *options = tg_options_new();
    tg_report *report = tg_report_new();
    tg_history *history = tg_history_new();
    enum tg_error error = options && report && history ? TG_OK : TG_ERROR_MEMORY;
    error = error ? error : tg_options_set(options, TG_OPTION_MATCH, "test");
    error = error ? error : tg_options_set(options, TG_OPTION_SLOWEST, "50");
    error = error ? error : tg_options_set(options, TG_OPTION_PROPERTY, "a=b");
    if (writes) {
        error = error ? error : tg_options_set(options, TG_OPTION_EXPLAIN, "yes");
        error = error ? error : tg_options_set(options, TG_OPTION_EXPECT, "samples/triage/expected.jsonl");
        error = error ? error : tg_options_set(options, TG_OPTION_KNOWN, "samples/triage/known.txt");
        error = error ? error : tg_options_set(options, TG_OPTION_BY, "cause");
    }
    error = error ? error : tg_read_path(path, options, merge, NULL, report);
    error = error || !writes ? error : write_all(report, history, options, sink);
    tg_history_free(history);
    tg_report_free(report);
    tg_options_free(options);
    return error;
}

static void fail_each_allocation(const char *path, bool writes)
{
    FILE *sink = fopen("/dev/null", "w");
    ck_assert_ptr_nonnull(sink);
    size_t count = 0;
    do {
        has_failed = false;
        allocations_left = count++;
        const enum tg_error error = do_everything(path, writes, sink);
        allocations_left = SIZE_MAX;
        ck_assert_msg(error == (has_failed ? TG_ERROR_MEMORY : TG_OK), "%s, allocation %zu: error %d", path, count,
                      error);
    } while (has_failed);
    ck_assert_uint_gt(count, 10);
    fclose(sink);
}

static void fail_while_reading(const char *path, struct span log)
{
    (void)log;
    fail_each_allocation(path, false);
}

static void fail_while_reading_job(const char *path, struct span log)
{
    if (strstr(path, "/job/") || strstr(path, "/env/"))
        fail_while_reading(path, log);
}

START_TEST(every_failure_in_reading_is_returned)
{
    samples_each(fail_while_reading);
    cases_each(fail_while_reading_job);
    fail_each_allocation("samples/pytest.jsonl", false);
    fail_each_allocation("samples/pytest.xml", false);
    fail_each_allocation("samples/change/after", false);
}
END_TEST

START_TEST(every_failure_in_writing_is_returned)
{
    fail_each_allocation("samples/pytest.log", true);
    fail_each_allocation("test/unit/builds.jsonl", true);
}
END_TEST

SUITE("memory", every_failure_in_reading_is_returned, every_failure_in_writing_is_returned)
