#include "model/reading.h"

#include "model/options.h"
#include "model/totals.h"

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
        if (run->state != TG_VERIFIED && !run_is_our_own(run))
            diagnose(options, TG_SEVERITY_WARNING, run->source, run->line, "%s run %zu: %s%s%s%s", run->runner->name,
                     run->number, state_name(run->state), run->note ? ": " : "", run->note ? run->note : "",
                     run->state == TG_MISMATCH ? "; --explain shows how each line was read" : "");
    }
}
