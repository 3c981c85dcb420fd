/* What a runner's lines say, without their syntax. A parser emits these, and assemble/ makes runs of them. */
#ifndef RUNNERS_EVENT_H
#define RUNNERS_EVENT_H

#include "base/span.h"
#include "testglean.h"

/* Marks the name of a rule, which --explain shows. Each must fire in one of test/cases. */
#define RULE(name) name

enum event_kind {
    EVENT_OUTPUT,     /* `text` is not the runner's: a test printed it, or the run is dead */
    EVENT_DECORATION, /* the runner's, with nothing to tell */
    EVENT_ECHO,       /* a second copy of text that stands elsewhere too */

    /* A run also starts with the first event below that only a run could have. Within a run, this one starts another.
     * `text` may name the runner, where one parser serves several. */
    EVENT_RUN_START,
    EVENT_RUN_NAME,  /* `text` names the next run */
    EVENT_ROOT,      /* `text` is the folder that ids are relative to */
    EVENT_COLLECTED, /* `counts` has the tests to be run, and the files that were skipped or failed to import */

    EVENT_DOTS,        /* `counts` has the unnamed results of one line, and `text` their file if it is given */
    EVENT_TEST_START,  /* `test`; `result` if the same line goes on with one */
    EVENT_RESULT,      /* `status` of the latest test; `text` is the reason and `output` what stood before it */
    EVENT_SUBTEST,     /* likewise, of one of its subtests */
    EVENT_RETRY,       /* the latest test will be run again; this attempt had `status` */
    EVENT_REASON,      /* `text` is the whole reason of the latest result, which took several lines */
    EVENT_DESCRIPTION, /* `text` is the docstring line of the latest heading or test; a doctest's also gives `test` */
    EVENT_COPY_START,  /* the latest test's captured output follows, and the report will show it again */

    EVENT_REPORT,          /* a part of the report after the tests begins, and any section ends */
    EVENT_FAILURE_HEADING, /* `text` heads a section on `test`, with `status` */
    EVENT_TRACEBACK,       /* `text` is a line of that section, or of the run's own failure */
    EVENT_CAPTURED,        /* `text` is a line of its captured output, and `test` any test that the line names */
    EVENT_SUMMARY,         /* one line gives the `status` of `test`, with `exception` and the message in `text` */
    EVENT_SKIP_SUMMARY,    /* `count` tests in the file `test.name` were skipped for the reason `text` */
    EVENT_DURATION,        /* of `test`, or of the latest if it has no name; `count` tells its phases apart */

    EVENT_STOP,        /* the run stops before its last test, as it was asked to */
    EVENT_INTERRUPT,   /* it is dying, and `text` says why */
    EVENT_RUN_FAILURE, /* it fails for the reason in `text`, which is no test's */
    EVENT_COUNTS,      /* `counts` are those of a closing line. If they are accepted, the run has ended */
    EVENT_END,         /* the run ended without them, before this line; `text` says why if it was killed */

    EVENT_ENV_START, /* `text` names an environment of the orchestrator `test.owner` */
    EVENT_ENV_NOTE,  /* `output` says what went wrong in it */
    EVENT_ENV_END,   /* with `status`; `output` may say why it failed */
};

/* A runner writes a result wherever a test's output left off, and more output can follow before the line ends. So
 * any result may be output that looks like one. From the least to the most convincing: */
enum confidence {
    CONFIDENCE_NONE,
    CONFIDENCE_FIRST_WORD, /* "FAILED to connect"; a name that anything could have, as in "checking gcc ... ok" */
    CONFIDENCE_WITHIN,     /* text on both sides */
    CONFIDENCE_AT_START,   /* text follows it */
    CONFIDENCE_AT_END,     /* text precedes it */
    CONFIDENCE_ALONE,      /* nothing is amiss, though a later run of the same runner could have printed it */
    CONFIDENCE_CERTAIN,    /* it shows that this run is still alive */
};

enum trait {
    /* Of the whole run, from the first event that has one. */
    TRAIT_HEADER = 1 << 0,            /* the run starts with a header, so it has died if it never ends */
    TRAIT_PARALLEL = 1 << 1,          /* several tests run at once, and each result names its own */
    TRAIT_COARSE_RESULTS = 1 << 2,    /* the runner shows or counts several statuses under one word */
    TRAIT_NAMES_EACH_RESULT = 1 << 3, /* a test's second result, and a skipped class, come with a name */
    RUN_TRAITS = TRAIT_HEADER | TRAIT_PARALLEL | TRAIT_COARSE_RESULTS | TRAIT_NAMES_EACH_RESULT,

    /* Of a name. */
    TRAIT_FIXTURE = 1 << 4, /* of a class or module; the count of tests leaves it out */
    TRAIT_COLLECTION = 1 << 5,
    TRAIT_SETUP = 1 << 6,
    TRAIT_TEARDOWN = 1 << 7,
    TRAIT_SUBTEST = 1 << 8,
    TRAIT_RETRY = 1 << 9, /* a heading or summary line is about an earlier attempt */

    /* Of a result. */
    TRAIT_MARKED = 1 << 10,          /* a progress marker ends its line */
    TRAIT_MAY_BE_NAMELESS = 1 << 11, /* a skipped class prints such a result */
    TRAIT_MAY_BE_QUOTED = 1 << 12,   /* it may be the end of a docstring or of output */
    TRAIT_CUT = 1 << 13,             /* the log ends straight after it, so it may be the start of another word */

    /* Of other events. */
    TRAIT_NEVER_STARTED = 1 << 14, /* a run failure that came before any test could run */
    TRAIT_MIXED = 1 << 15,         /* other text stands among the dots */
};

/* The id is the owner, a dot and the name, or the name alone if there is no owner. */
struct test_name {
    struct span owner;
    struct span name;
};

enum { MOST_COUNT_WORDS = 24 };

struct counts {
    size_t tests; /* NOT_FOUND where the runner gives no total */
    size_t statuses[TG_XPASSED + 1];
    size_t retries;
    double duration;  /* negative when unknown */
    size_t line;      /* where they begin */
    bool has_outcome; /* false if only the total was printed */
    bool failed;
    bool joins_failures;   /* its one count, of failures, includes errors and unexpected successes */
    bool goes_with_header; /* they have the form that a run with a header ends in */
    size_t word_count;
    struct count_word {
        struct span word;
        size_t count;
    } words[MOST_COUNT_WORDS]; /* as the runner spelled them */
};

/* All text is lent for the call. */
struct event {
    enum event_kind kind;
    enum confidence confidence;
    enum tg_status status;
    unsigned traits;
    const char *rule;
    size_t line;  /* 0 stands for the line being read */
    double begun; /* the stamp at which an earlier `line` began */
    struct test_name test;
    struct span text;
    struct span output;
    struct span exception;
    const struct event *result;
    const struct counts *counts;
    size_t count;
    size_t percent; /* of the progress marker; NOT_FOUND if it shows a time. Only with TRAIT_MARKED */
    double duration;
    bool has_duration;
};

/* Keeps the first count of each word. False if it is not kept. */
bool counts_add_word(struct counts *counts, struct span word, size_t count);

/* Whether it is the test with that id. */
bool test_name_is(const struct test_name *test, const char *id);

#endif
