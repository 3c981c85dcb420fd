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

enum tg_state tg_run_state(const tg_run *run)
{
    return run->state;
}

bool tg_run_failed(const tg_run *run)
{
    for (size_t i = 0; i < run->test_count; i++)
        if (status_is_bad(run->tests[i]->status))
            return true;
    return run->declared_failure || run->state == TG_INCOMPLETE;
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
        return test->exception;
    case TG_TEXT_MESSAGE:
        return test->message;
    case TG_TEXT_DETAILS:
        return test->details;
    case TG_TEXT_OUTPUT:
        return test->output;
    case TG_TEXT_FILE:
        return test->file;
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
