/* Which column of a history each log and run belongs to. */
#ifndef ANALYSIS_HISTORY_STEPS_H
#define ANALYSIS_HISTORY_STEPS_H

#include "analysis/history.h"

/* Called before any log of the report is placed. */
void history_start_report(struct tg_history *history, const struct tg_report *report);

/* Whether the run is a further one of the latest log. */
bool history_continues_log(const struct tg_history *history, const struct tg_run *run);

/* Both set history->column and history->source. False when memory runs out. `starts_round` asks for a new column within
 * the only log. */
bool history_place_run(struct tg_history *history, const struct tg_run *run, bool starts_round);
bool history_place_empty_log(struct tg_history *history, const struct empty_log *log);

/* Lends "KeyError: 'x'", cut to length. Either part may be NULL. */
struct span history_short_message(struct buffer *scratch, const char *label, const char *message);

#endif
