#include "analysis/settle.h"

#include "analysis/identity.h"
#include "analysis/known.h"
#include "analysis/retries.h"

void report_settle(struct reading *reading)
{
    struct tg_report *report = reading->report;
    struct tg_run *const *runs = report->runs.items;
    for (size_t first = 0, end = 1; first < report->runs.count; end++) {
        if (end < report->runs.count && identity_same_log(runs[end - 1], runs[end]))
            continue;
        retries_join(runs + first, end - first, &report->arena);
        known_note_starred_ids(runs + first, end - first, &report->arena);
        first = end;
    }
    /* A closing line can claim any number, and the sum must not wrap. */
    const size_t far_too_many = SIZE_MAX / 4;
    for (size_t r = 0; reading->options->fill_unnamed && r < report->runs.count; r++)
        if (reading->tests_made < far_too_many)
            reading->tests_made += runs[r]->unnamed < far_too_many ? runs[r]->unnamed : far_too_many;
}
