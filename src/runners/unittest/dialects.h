/* What members of unittest's family print and unittest itself does not. Each has a file in dialects/. */
#ifndef RUNNERS_UNITTEST_DIALECTS_H
#define RUNNERS_UNITTEST_DIALECTS_H

#include "runners/unittest/name.h"
#include "runners/unittest/result.h"
#include "runners/unittest/state.h"

/* Any of these may be NULL. Each starts with a cheap test of its own, and returns whether the text was its own. */
struct dialect {
    const char *first_bytes; /* of its lines that can come outside a run */
    bool (*read_progress)(const struct unittest *parser, unsigned *state, struct event_sink *sink,
                          const struct line *line);
    /* For text that does not end in one of unittest's words. Any duration has been taken off. */
    bool (*read_result)(struct span text, struct result *result);
    bool (*correct_name)(struct name *name);
    /* These two give the name of their rule, or NULL. */
    const char *(*heading_names_no_test)(struct span name);
    const char *(*starts_captured_output)(struct span text);
};

bool dialects_may_start(char first_byte);
bool dialects_read_progress(struct unittest *parser, struct event_sink *sink, const struct line *line);
bool dialects_read_result(struct span text, struct result *result);
void dialects_correct_name(struct name *name);
const char *dialects_heading_names_no_test(struct span name);
const char *dialects_start_captured_output(struct span text);

extern const struct dialect absltest_dialect, nose_dialect, pytorch_dialect, regrtest_dialect, xmlrunner_dialect;

#endif
