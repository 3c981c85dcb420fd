/* For --explain: each line of a log, and what it was taken for. */
#ifndef MODEL_EXPLANATION_H
#define MODEL_EXPLANATION_H

#include "model/arena.h"

/* A line that holds several things is known by the one that comes last here. */
enum role {
    ROLE_TEXT,   /* no run's */
    ROLE_RUNNER, /* the runner's, with nothing to tell */
    ROLE_OUTPUT,
    ROLE_CAPTURED,
    ROLE_TRACEBACK,
    ROLE_ECHO, /* a second copy of text that stands elsewhere too */
    ROLE_MARKER,
    ROLE_JOINED,
    ROLE_ENVIRONMENT,
    ROLE_RUN_START,
    ROLE_DOTS,
    ROLE_TEST_START,
    ROLE_SUBTEST,
    ROLE_RESULT,
    ROLE_RETRY,
    ROLE_HEADING,
    ROLE_SUMMARY,
    ROLE_DURATION,
    ROLE_RUN_FAILURE,
    ROLE_COUNTS,
};

struct explained_line {
    const char *text; /* NULL if the log has no such line */
    const char *rule; /* or NULL */
    const char *test; /* an id, or NULL */
    uint32_t run;     /* its number, or 0 */
    enum role role;
};

enum { EXPLAINED_LINES = 256 };

/* Some consecutive lines of one log. */
struct explained_lines {
    const char *source;
    size_t first_number;
    struct explained_lines *next;
    struct explained_line lines[EXPLAINED_LINES];
};

/* A log's lines by their numbers, while it is read. Zeroed and given its arena and source, it is empty. */
struct explanation {
    struct arena *arena;
    const char *source;
    struct explained_lines **blocks;
    size_t count;
    size_t capacity;
};

/* NULL when memory runs out. */
struct explained_line *explanation_line(struct explanation *explanation, size_t number);

/* Adds to the text of a line, which can come in several pieces. */
void explanation_add_text(struct explanation *explanation, size_t number, struct span text);

/* `rule` and `test` may be NULL, and must live as long as the arena. */
void explanation_mark(struct explanation *explanation, size_t number, enum role role, const char *rule,
                      const char *test);

const char *role_name(enum role role);

#endif
