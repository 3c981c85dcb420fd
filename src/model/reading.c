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
    if (report->arena.has_repaired_text && (report->runs.count || report->empty_logs))
        diagnose(options, TG_SEVERITY_WARNING,
                 report->runs.count ? report->runs.items[0]->source : report->empty_logs->source, 0,
                 "some text could not be decoded and shows as U+FFFD; if the log has another encoding, name it, as in "
                 "--encoding cp1252");
    for (size_t i = 0; i < report->runs.count; i++) {
        const struct tg_run *run = report->runs.items[i];
        const char *const note = run->note ? run->note : run->doubt;
        if ((run->state != TG_VERIFIED || run->doubt) && !run_is_our_own(run))
            diagnose(options, TG_SEVERITY_WARNING, run->source, run->line, "%s run %zu: %s%s%s%s", run->runner->name,
                     run->number, run->state == TG_VERIFIED ? "unknown" : state_name(run->state), note ? ": " : "",
                     note ? note : "", run->state == TG_MISMATCH ? "; --explain shows how each line was read" : "");
    }
}
