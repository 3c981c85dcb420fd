/* What a runner's file or folder provides: a state machine from the clean lines of one stream to events.
 *
 * A parser reads each line in the belief that its run is alive, so that whatever is not its own is a test's output.
 * Whether that was so is for assemble/nesting.c to decide. */
#ifndef RUNNERS_PARSER_H
#define RUNNERS_PARSER_H

#include "base/patterns.h"
#include "log/line.h"
#include "runners/event.h"

/* All that a parser may know of what became of its events. */
struct run_view {
    const char *test_id; /* of the latest test that is surely one, or NULL */
    const char *test_name;
    unsigned traits;
    bool is_open;
    bool is_running; /* the latest test has begun and has no result to speak of */
};

struct event_sink {
    /* False if the event is refused, as a result or a closing line is that a test must have printed. */
    bool (*take)(struct event_sink *sink, const struct event *event);
    /* Whether a result or a heading of this run has named the test. */
    bool (*knows)(struct event_sink *sink, struct span id);
    struct run_view view;
    double begun; /* the stamp at which the line being read began */
    struct patterns *patterns;
    struct buffer *scratch; /* the parser's own until its next line */
};

#define EMIT(sink, ...) ((sink)->take((sink), &(const struct event){.kind = __VA_ARGS__}))

/* What a section says of a failure. All of it lies within the section's text, or is constant. */
struct failure {
    struct span exception;
    struct span message;
    struct span file;
    size_t file_line;
    bool is_in_test; /* a frame is the test's own function, so it was not raised by a teardown */
};

/* Whose rules weigh the results and check the counts; see assemble/family.h. */
enum family_name { FAMILY_PLAIN, FAMILY_UNITTEST, FAMILY_PYTEST };

struct parser {
    const char *runner; /* its name in model/runner.c */
    enum family_name family;
    enum activity activity; /* while a run is open */
    size_t state_size;      /* a zeroed state is outside any run */

    /* Most lines of a log are a build's, and this is all that they cost. It is asked while `read` wants no line. */
    bool (*may_start)(struct span text);
    /* Returns whether it wants the next line whatever that looks like. It always gets it while a run is open. */
    bool (*read)(void *state, struct event_sink *sink, const struct line *line);
    /* The run is being ended from outside. Emits what is held back, and leaves the state outside any run. */
    void (*end)(void *state, struct event_sink *sink);
    void (*free)(void *state); /* what the state owns; may be NULL */

    /* For a parser that emits EVENT_RUN_START within a run; else NULL. While that other run lasts, this says without
     * any change of state which lines could still be the outer one's: EVENT_COUNTS, EVENT_REPORT,
     * EVENT_FAILURE_HEADING or EVENT_TEST_START. Any other is EVENT_OUTPUT. */
    enum event_kind (*peek)(const void *state, struct event_sink *sink, const struct line *line);

    /* Reads a section's text. `file` is the test's own, or empty. */
    struct failure (*explain)(struct patterns *patterns, struct span text, struct span file, struct span name);

    /* The rest may be NULL. These three are for a runner whose headings give a title and not an id. */
    void (*title_of)(struct buffer *title, struct span id);
    void (*id_of)(struct buffer *id, struct span file, struct span title);
    struct span (*file_of)(struct patterns *patterns, struct span section);

    /* For a stack dump: parts of the paths of the runner's own frames, ending in NULL. */
    const char *const *harness;
};

/* In the order in which they are offered a line. */
enum { MOST_PARSERS = 12 };
extern const struct parser *const parsers[];
extern const size_t parser_count;

#endif
