/* The public, read-only view of the tree. */
#include "model/report.h"

size_t tg_report_run_count(const tg_report *report)
{
    return report->runs.count;
}

const tg_run *tg_report_run(const tg_report *report, size_t index)
{
    return index < report->runs.count ? report->runs.items[index] : NULL;
}

const char *tg_run_source(const tg_run *run)
{
    return run->source;
}

const char *tg_run_runner(const tg_run *run)
{
    return run->runner->name;
}

const char *tg_run_name(const tg_run *run)
{
    return run->name;
}

const char *tg_run_env(const tg_run *run)
{
    return run->env;
}

const char *tg_run_note(const tg_run *run)
{
    return run->note;
}

double tg_run_duration(const tg_run *run)
{
    return run->duration;
}

const char *tg_run_declared(const tg_run *run, size_t index, size_t *count)
{
    if (index >= run->declared_count)
        return NULL;
    *count = run->declared[index].count;
    return run->declared[index].word;
}

const tg_test *tg_run_failure(const tg_run *run)
{
    return run->failure;
}

enum tg_state tg_run_state(const tg_run *run)
{
    return run->state;
}

size_t tg_run_unnamed(const tg_run *run)
{
    return run->unnamed;
}

size_t tg_run_test_count(const tg_run *run)
{
    return run->test_count;
}

const tg_test *tg_run_test(const tg_run *run, size_t index)
{
    return index < run->test_count ? run->tests[index] : NULL;
}

const char *tg_test_text(const tg_test *test, enum tg_text which)
{
    switch (which) {
    case TG_TEXT_ID:
        return test->id;
    case TG_TEXT_CLASSNAME:
        return test->classname;
    case TG_TEXT_NAME:
        return test->name;
    case TG_TEXT_EXCEPTION:
        return test->extra->exception;
    case TG_TEXT_MESSAGE:
        return test->extra->message;
    case TG_TEXT_DETAILS:
        return test->extra->details;
    case TG_TEXT_OUTPUT:
        return test->extra->output;
    case TG_TEXT_FILE:
        return test->file;
    case TG_TEXT_DESCRIPTION:
        return test->extra->description;
    }
    return NULL;
}

enum tg_status tg_test_status(const tg_test *test)
{
    return test->status;
}

double tg_test_duration(const tg_test *test)
{
    return test->duration;
}

size_t tg_test_line(const tg_test *test)
{
    return test->line;
}

size_t tg_test_file_line(const tg_test *test)
{
    return test->extra->file_line;
}

const tg_test *tg_test_retry(const tg_test *test, size_t index)
{
    const struct tg_test *attempt = test->extra->retry;
    for (; attempt && index; index--)
        attempt = attempt->extra->retry;
    return attempt;
}
