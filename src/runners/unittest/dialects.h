/* What members of unittest's family print and unittest itself does not. Each has a file in dialects/. */
#ifndef RUNNERS_UNITTEST_DIALECTS_H
#define RUNNERS_UNITTEST_DIALECTS_H

#include "runners/unittest/name.h"
#include "runners/unittest/result.h"
#include "runners/unittest/state.h"

/* Any of these may be NULL. Each starts with a cheap test of its own, and returns whether the text was its own. */
struct dialect {
    const char *first_bytes; /* of its lines that can come outside a run */
    bool forgets_each_run;   /* its state is zeroed when one ends */
    bool (*read_progress)(const struct unittest *parser, unsigned *state, struct event_sink *sink,
                          const struct line *line);
    /* For text that does not end in one of unittest's words. Any duration has been taken off. */
    bool (*read_result)(struct span text, struct result *result);
    bool (*correct_name)(struct name *name);
    void (*correct_heading)(unsigned state, struct span text, struct name *name);
    bool (*lacks_closing_rule)(unsigned state);
    /* Corrects what was made of a section's text. */
    void (*explain)(struct patterns *patterns, struct span text, struct span name, struct failure *failure);
    /* The rest give the name of their rule, or NULL. */
    const char *(*correct_counts)(unsigned state, struct counts *counts);
    const char *(*is_short_rule)(struct span text); /* that may stand above the total */
    const char *(*heading_names_no_test)(struct span name);
    const char *(*starts_captured_output)(struct span text);
};

bool dialects_may_start(char first_byte);
bool dialects_read_progress(struct unittest *parser, struct event_sink *sink, const struct line *line);
bool dialects_read_result(struct span text, struct result *result);
void dialects_correct_name(struct name *name);
void dialects_correct_heading(const struct unittest *parser, struct span text, struct name *name);
bool dialects_lack_closing_rule(const struct unittest *parser);
void dialects_end_run(struct unittest *parser);
void dialects_explain(struct patterns *patterns, struct span text, struct span name, struct failure *failure);
const char *dialects_correct_counts(const struct unittest *parser, struct counts *counts);
const char *dialects_find_short_rule(struct span text);
const char *dialects_heading_names_no_test(struct span name);
const char *dialects_start_captured_output(struct span text);

#endif
