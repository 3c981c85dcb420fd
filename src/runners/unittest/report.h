/* The report after the progress lines: tracebacks, unexpected successes, and the table of --durations. */
#ifndef RUNNERS_UNITTEST_REPORT_H
#define RUNNERS_UNITTEST_REPORT_H

#include "runners/unittest/state.h"

/* Whether the line is part of the report, or a rule that may begin it. */
bool unittest_report_read(struct unittest *parser, struct event_sink *sink, const struct line *line);

/* Emits a line as the text of the open section, or as output if there is none. */
void unittest_report_add_text(struct unittest *parser, struct event_sink *sink, struct span text, size_t line);

/* The latest `headings` were those of a run that a section quotes, and that section now goes on. */
void unittest_report_leave_quoted_run(struct unittest *parser, size_t headings);

#endif
