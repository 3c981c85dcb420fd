/* The few lines of a failure's traceback and output that say most. */
#ifndef ANALYSIS_EXCERPT_H
#define ANALYSIS_EXCERPT_H

#include "analysis/traceback_text.h"
#include "model/report.h"

enum { MOST_COMPARISON_LINES = 6, MOST_MIDDLE_FRAMES = 3, MOST_MEMBERS = 5, MOST_OUTPUT_LINES = 3 };

/* An exception other than the test's own. */
struct other_exception {
    struct span text; /* its first line */
    struct frame raised;
    struct frame through; /* the project's last frame, if it was raised in a library */
};

/* Each piece lies in the test's text, and is empty if that does not show it. A count may be more than are kept. */
struct excerpt {
    struct span statement;                         /* at the test's file and line */
    struct span comparison[MOST_COMPARISON_LINES]; /* the lines of the message after its first */
    size_t comparison_count;
    struct frame caller;                     /* the first frame in the test's file, if that is not its place */
    struct frame middle[MOST_MIDDLE_FRAMES]; /* the project's last frames between its place and `raised` */
    size_t middle_count;
    struct frame raised;          /* only if the exception came from elsewhere */
    struct other_exception first; /* of a chain */
    struct other_exception members[MOST_MEMBERS];
    size_t member_count;
    struct span output[MOST_OUTPUT_LINES]; /* the last lines of stderr; or of all output, if it is not told apart */
    size_t output_count;
    bool output_is_stderr;
};

struct excerpt excerpt_of(const struct tg_test *test);

#endif
