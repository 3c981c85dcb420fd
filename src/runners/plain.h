/* What the parsers of the plain family share. assemble/plain.c says what it makes of their events. */
#ifndef RUNNERS_PLAIN_H
#define RUNNERS_PLAIN_H

#include "runners/parser.h"

extern const struct parser sympy_parser, stestr_parser, testr_parser, trial_parser, closing_only_parser;

/* Splits "m.T.test_a(1.5)" at the last dot before any arguments. "setUpClass (m.T)" is m.T.setUpClass. */
struct test_name test_name_of_id(struct span id);

/* Whether the line is `length` times `mark`. */
bool is_rule(struct span text, char mark, size_t length);

/* The group of that name as a number of seconds; negative if it took no part. */
double seconds_in(const struct pattern *match, const char *group);

/* The line starts a second run of the same runner, which has the lines until it ends. */
void emit_inner_run(struct event_sink *sink, struct span text, const char *rule);

/* The `peek` of a parser that emits such a run. */
enum event_kind peek_at_nothing(const void *state, struct event_sink *sink, const struct line *line);

#endif
