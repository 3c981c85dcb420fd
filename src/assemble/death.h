/* A run that printed no closing counts, or that was dying when it did. */
#ifndef ASSEMBLE_DEATH_H
#define ASSEMBLE_DEATH_H

#include "assemble/builder.h"

struct death {
    size_t from; /* the lines that the progress ended with */
    size_t to;
    struct span interrupt;      /* the runner's own words for why it is dying */
    bool is_certain;            /* whatever else the log shows: it has a header, or its progress stops short */
    bool has_reached_end;       /* its progress has, and a very quiet run prints no more than that */
    const struct tg_test *test; /* the first that death_blame was given */
    size_t dots[STATUS_COUNT];  /* the results that it printed without names */
    bool dots_are_mixed;        /* with other text, so that there may be more */
};

/* What a line with SIGN_CRASH says has happened. */
struct span crash_words(struct assembly *assembly, const struct range *range, size_t index);

/* The line after the traceback or dump that starts at `index`, and after any that are chained to it. */
size_t dump_end(const struct range *range, size_t index, size_t limit);

void dump_add_text(const struct range *range, size_t index, size_t end, struct clip *text);

/* The exception that the last traceback among those lines ends in, as one line; or nothing. */
struct span dump_exception(struct assembly *assembly, struct span text);

/* Whether its last lines show a crash, a kill, or an exception that ended the runner. */
bool death_is_shown(struct builder *builder, const struct death *death);

/* Whether a stack in its last lines runs through the runner's call of a test. *test is then the frame of the test,
 * with an empty function if there is none. */
bool death_find_test(struct builder *builder, const struct death *death, struct frame *test);

/* Makes an error of builder->tests[index], which was running; or drops it, if it is only the log that has ended. A
 * test that `has_failed` died in its teardown, and stays failed. */
void death_blame(struct builder *builder, struct death *death, size_t index, bool has_failed);

/* Makes the run incomplete, or unverified if nothing shows that it died, and says why. */
void death_conclude(struct builder *builder, const struct death *death);

/* Adds how the caller says that its command ended. A dump that a timeout asked for would otherwise read as a crash. */
void death_add_ending(struct assembly *assembly, struct tg_run *run, const char *reason);

#endif
