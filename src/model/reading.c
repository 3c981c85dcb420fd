#include "model/reading.h"

#include "model/options.h"

enum tg_error reading_flush(struct reading *reading)
{
    if (!reading->receiver || !reading->report->runs.count)
        return TG_OK;
    struct tg_report *done = tg_report_new();
    if (!done)
        return TG_ERROR_MEMORY;
    *done = *reading->report;
    *reading->report = (struct tg_report){0};
    return reading->receiver(reading->receiver_user, done);
}

void report_warn(const struct tg_report *report, const tg_options *options)
{
    for (size_t i = 0; i < report->runs.count; i++) {
        const struct tg_run *run = report->runs.items[i];
        if (run->state != TG_VERIFIED)
            diagnose(options, TG_SEVERITY_WARNING, run->source, run->line, "%s run %zu: %s%s%s", run->runner->name,
                     run->number, state_name(run->state), run->note ? ": " : "", run->note ? run->note : "");
        if (run->unnamed)
            diagnose(options, TG_SEVERITY_WARNING, run->source, run->line,
                     "%s run %zu: %zu %s counted but not named in the log; run the tests with -v to name them",
                     run->runner->name, run->number, run->unnamed, run->unnamed == 1 ? "test is" : "tests are");
    }
}
