/* A shape is one form of line that a runner prints. Each runner has one table of them, and all that the rest of the
 * code knows of its syntax comes from that table: the quick filter, the anchors for prefixes, and the audit. */
#ifndef SHAPES_SHAPE_H
#define SHAPES_SHAPE_H

#include "base/patterns.h"

/* What a line is a sign of, in terms that hold for every runner. */
enum sign {
    SIGN_NONE, /* only its own runner makes something of it */

    /* The parts of a run, in their usual order. */
    SIGN_HEADER,
    SIGN_TEST,       /* names a test and gives its result */
    SIGN_TEST_START, /* names a test, whose output and result follow */
    SIGN_RESULT,     /* without a name */
    SIGN_DOTS,
    SIGN_PART,          /* starts a part of the report */
    SIGN_SECTION,       /* starts the text about one test */
    SIGN_CAPTURED,      /* starts its captured output */
    SIGN_CLOSING_START, /* the first of several closing lines */
    SIGN_CLOSING_MORE,
    SIGN_CLOSING_END,
    SIGN_CLOSING, /* the only one */

    /* Trouble. The group `why` says what it is; without one, the whole line does. */
    SIGN_NO_START,      /* the runner could not start */
    SIGN_TRACEBACK,     /* the first line of one */
    SIGN_CRASH,         /* or a hang, kill or interrupt; a dump of the stacks may follow */
    SIGN_MAIN_FRAME,    /* in a stack: the runner's own way in */
    SIGN_TEST_FRAME,    /* its call of a test */
    SIGN_OTHER_COMMAND, /* a shell's echo of the next command */
    SIGN_OTHER_FAILURE, /* some other program has failed */
    SIGN_DIFF,          /* the lines of a diff follow, and may quote anything */

    /* An orchestrator's. The group `env` names the environment; without one, the present one is meant. */
    SIGN_COMMAND, /* the group `ignored` takes part if its failure will not count */
    SIGN_COMMAND_FAILED,
    SIGN_COMMAND_IGNORED, /* its failure does not count */
    SIGN_COMMAND_AGAIN,   /* it failed, and the next command is another attempt */
    SIGN_TIMED_OUT,
    SIGN_ENV_PASSED,
    SIGN_ENV_SKIPPED,
    SIGN_ENV_IGNORED,
    SIGN_ENV_FAILED,
    SIGN_RUN_NAME, /* the group `name` names the next run, and `retry` takes part if that is a retry */
};

enum shape_trait {
    SHAPE_OPENS_RUN = 1 << 0,     /* it is enough to show that a run has begun */
    SHAPE_IN_RUN = 1 << 1,        /* it is looked for only while its runner or orchestrator is at work */
    SHAPE_WEAK = 1 << 2,          /* anyone could print it: other shapes come first, and a flood of it is clipped */
    SHAPE_AFTER_OUTPUT = 1 << 3,  /* it is printed where the last output left off */
    SHAPE_BEFORE_OUTPUT = 1 << 4, /* output goes on where it leaves off */
    SHAPE_PASSED = 1 << 5,        /* a result whose output will not be kept */
    SHAPE_FAILED = 1 << 6, /* a result, a crash or a closing line, whose pattern may have the group `failed` instead */
    SHAPE_NEEDS_HEADER = 1 << 7, /* a closing line that only a run with a header prints */
    SHAPE_STANDS_ALONE = 1 << 8, /* it counts without the closing lines that it usually goes with */
    SHAPE_AT_START_UP = 1 << 9,  /* a frame that the runner leaves before its first test */
    SHAPE_FIRST_FRAME = 1 << 10, /* a frame that counts only as the outermost */
    SHAPE_MAY_GO_ON = 1 << 11,   /* a dump after which the process need not end */
};

/* Where a shape stands within a line. */
struct extent {
    size_t start;
    size_t end;
};

struct shape {
    const char *name; /* for --explain */
    enum sign sign;
    unsigned traits;
    /* PCRE2, byte by byte, without the line's trailing blanks. One that starts with "^" is looked for only there. Any
     * other is found behind other text too, which makes it an anchor for learning prefixes. */
    const char *pattern;
    /* For a form that no pattern reads well; `pattern` is then only what such a line must hold. It returns this row, or
     * one that has no pattern of its own, or NULL. *extent starts as the whole line. */
    const struct shape *(*find)(struct span text, struct extent *extent);
    const struct shape *follows; /* the shape that the last line with any text must have; or NULL */
};

/* In place of "$", for a log's last line: on a web page, closing tags follow it. */
#define END_OF_LOG "(?:</\\w++>)*+$"

struct shape_table {
    const struct shape *rows;
    size_t count;
};

static inline bool sign_is_progress(enum sign sign)
{
    return sign >= SIGN_TEST && sign <= SIGN_DOTS;
}

static inline bool sign_is_closing(enum sign sign)
{
    return sign >= SIGN_CLOSING_START && sign <= SIGN_CLOSING;
}

static inline bool sign_is_orchestrators(enum sign sign)
{
    return sign >= SIGN_COMMAND;
}

/* Whether what follows such a line may be anything that a test printed. */
static inline bool sign_opens_output(enum sign sign)
{
    return sign == SIGN_TEST_START || sign == SIGN_SECTION || sign == SIGN_CAPTURED;
}

#endif
