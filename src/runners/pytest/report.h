/* The report after the tests: its parts, and the sections under "____ title ____" within some of them. */
#ifndef RUNNERS_PYTEST_REPORT_H
#define RUNNERS_PYTEST_REPORT_H

#include "runners/pytest/state.h"

/* The text in the middle of a rule such as "==== title ====", or nothing. */
struct span rule_title(struct span text, char mark);

/* The part that a line starts; PART_NONE if it starts none that pytest has. */
enum part pytest_part_of(struct span text);

/* Ends the open section and starts `part`. */
void pytest_report_start_part(struct pytest *parser, struct event_sink *sink, enum part part, const char *rule);

/* Whether the line has the form and width of a section's title. */
bool pytest_report_is_title(const struct pytest *parser, struct span text);

/* The same, wherever the line stands. */
bool pytest_report_fits_title(const struct pytest *parser, struct span text);

/* Starts a section among the progress lines, and goes back to those. */
void pytest_report_start_inline(struct pytest *parser, struct event_sink *sink, struct span heading, const char *rule);
void pytest_report_end_inline(struct pytest *parser, struct event_sink *sink);

/* Starts the section of a failed attempt of the test called `name`, which is without its file and class. */
void pytest_report_start_attempt(struct pytest *parser, struct event_sink *sink, struct span name, const char *rule);

/* Starts a section of the present part. `heading` is without its rule. */
void pytest_report_start_section(struct pytest *parser, struct event_sink *sink, struct span heading, const char *rule);

void pytest_report_read(struct pytest *parser, struct event_sink *sink, const struct line *line);

/* Emits a line as the text of the open section, or as output if there is none. */
void pytest_report_add_text(const struct pytest *parser, struct event_sink *sink, struct span text);

#endif
