/* The few lines of a failure's traceback that say most. */
#ifndef WRITE_EXCERPT_H
#define WRITE_EXCERPT_H

#include "model/report.h"

enum { MOST_COMPARISON_LINES = 6 };

/* Each piece lies in the test's details, and is empty if they do not show it. */
struct excerpt {
    struct span statement;                         /* at the test's file and line */
    struct span comparison[MOST_COMPARISON_LINES]; /* the lines of the message after its first */
    size_t comparison_count;                       /* may be more than are kept */
    struct span raised_file;                       /* only if the exception came from elsewhere */
    size_t raised_line;
    struct span raising_statement;
};

struct excerpt excerpt_of(const struct tg_test *test);

#endif
