#include "write/deselect.h"

#include "analysis/rerun_name.h"
#include "write/ids.h"
#include "write/phrases.h"

/* pytest deselects after collecting, so a file that cannot be collected has to be ignored. */
static void add_test(struct ids *ids, struct buffer *name, const struct tg_run *run, const struct tg_test *test)
{
    rerun_name_of_test(name, run, test);
    struct span id = buffer_span(name);
    if (!span_starts(span_of(test->id), "./"))
        span_skip(&id, "./");
    /* An error in collecting the whole session names no file. */
    if (!id.length || span_is(id, "."))
        return;
    buffer_set(&ids->argument, span_of(span_contains(id, "::") ? "--deselect=" : "--ignore="));
    buffer_add(&ids->argument, id);
    ids_add_argument(ids);
}

/* Whether an argument that was written for another test is the start of this one's. pytest takes it as a prefix. */
static bool is_caught(struct ids *ids, const struct tg_test *test)
{
    buffer_set(&ids->argument, span_of("--deselect="));
    buffer_add_text(&ids->argument, test->id);
    const struct span argument = buffer_span(&ids->argument);
    if (table_has(&ids->written, argument))
        return false;
    for (size_t length = span_find(argument, 0, "::"); length < argument.length; length++)
        if (table_has(&ids->written, span_head(argument, length)))
            return true;
    return false;
}

static void warn_of_caught(struct ids *ids, const struct tg_report *report)
{
    const struct tg_test *first = NULL;
    size_t count = 0;
    for (size_t r = 0; ids->written.count && r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = run->test_count; t < run->test_count + run->unselected_count; t++)
            if (is_caught(ids, run->tests[t]) && !count++)
                first = run->tests[t];
    }
    if (first)
        diagnose(ids->writer->options, TG_SEVERITY_WARNING, "deselect", 0,
                 "pytest takes an id as a prefix, and will leave out %zu more test%s, such as %s; --known is exact",
                 count, plural(count), first->id);
}

void deselect_write(struct writer *writer, const struct tg_report *report)
{
    struct ids ids = {.writer = writer};
    struct buffer name = {0};
    size_t others = 0;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        const bool is_pytest = strcmp(run->runner->name, "pytest") == 0;
        others += is_pytest ? 0 : run->test_count;
        for (size_t t = 0; is_pytest && t < run->test_count; t++)
            add_test(&ids, &name, run, run->tests[t]);
    }
    warn_of_caught(&ids, report);
    if (others)
        diagnose(writer->options, TG_SEVERITY_WARNING, "deselect", 0,
                 "left out %zu test%s that pytest did not run; -f ids lists them", others, plural(others));
    buffer_free(&name);
    ids_free(&ids);
}
