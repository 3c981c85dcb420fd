/* One execution of a test: its name in the log, and the results that followed it. Any of those may be output that
 * only looks like one, so the most convincing good result and the most convincing bad one are both kept until the run
 * ends. */
#ifndef ASSEMBLE_EXECUTION_H
#define ASSEMBLE_EXECUTION_H

#include "model/report.h"
#include "runners/event.h"

enum execution_kind {
    EXECUTION_TEST,
    EXECUTION_FIXTURE,
    EXECUTION_COLLECTION,   /* a file that could not be collected */
    EXECUTION_AFTER_OUTPUT, /* named after other text on its line */
    EXECUTION_DOUBTFUL,     /* "anything ... ok": a test known by its docstring, or somebody's output */
    EXECUTION_REPEAT,       /* the name of the one before: its second result, or a second execution */
    EXECUTION_DROPPED,      /* it turned out to be no test of its own */
};

/* What an ordinary pass does without. */
struct execution_extra {
    struct tg_test *last_attempt;
    const char *later_reason;
    const char *last_words; /* what followed its name, if it may have died */
    size_t failure_line;    /* the report lists failures, and errors, in the order of these */
    size_t error_line;
    uint32_t failures; /* bad results besides or including `bad`, as its family counts them */
    uint32_t errors;
    uint32_t bad_words;      /* all that could be a bad result, however unconvincing */
    uint32_t error_words;    /* those of them that say error */
    uint32_t skips;          /* its own and its subtests' */
    uint32_t later_skips;    /* after its result: its subtests', or the nameless ones of later classes */
    enum tg_status subtests; /* the worst of theirs */
    enum tg_status reported; /* the worst of its sections or summary lines */
    unsigned timed_phases;
    bool has_section;
    bool has_later_ok;    /* after a result that outranks it */
    bool has_ok_within;   /* amid other text */
    bool has_output_copy; /* its captured output follows its result */
    bool has_inner_run;   /* another run began while it was running */
    bool hides_subtests;  /* their results were captured with its output, which leaves its name twice */
    bool is_retried;      /* the next execution is another attempt */
    bool is_set_aside;    /* and this one is counted as an expected failure or an unexpected success */
    bool is_summarised_as_failed;
    bool is_summarised_as_error;
    bool errs_in_teardown;
    bool is_undecided; /* it lacks its result line, or has neither a section nor a good result */
};

/* The enums are stored in bytes, since a run can have millions of these. */
struct execution {
    struct tg_test *test;
    struct execution_extra *extra; /* NULL until it is needed: use execution_extra and execution_edit */
    uint8_t kind;                  /* enum execution_kind */
    uint8_t good;                  /* enum tg_status, neither failed nor error */
    uint8_t bad;
    uint8_t last;            /* the status of the latest convincing result */
    uint8_t good_confidence; /* enum confidence */
    uint8_t bad_confidence;
    uint8_t results; /* how many were convincing, up to UINT8_MAX */
    bool has_subtests : 1;
    bool names_each_result : 1;
    bool ok_is_a_word : 1; /* "connecting ... ok" is more like output than "no line breakok" is */
    bool may_be_quoted : 1;
    bool has_begun : 1; /* its present attempt has been named */
    bool is_listed : 1; /* among the tests of the finished run */
};

extern const struct execution_extra no_execution_extra;

static inline const struct execution_extra *execution_extra(const struct execution *execution)
{
    return execution->extra ? execution->extra : &no_execution_extra;
}

/* Never NULL: when memory runs out, changes are lost. */
struct execution_extra *execution_edit(struct arena *arena, struct execution *execution);

static inline enum confidence execution_confidence(const struct execution *execution)
{
    return execution->bad_confidence > execution->good_confidence ? execution->bad_confidence
                                                                  : execution->good_confidence;
}

/* The status of its most convincing result, the later of two equals. Meaningless if it has none. */
static inline enum tg_status execution_result(const struct execution *execution)
{
    const bool is_tie = execution->bad_confidence == execution->good_confidence;
    const bool is_bad =
        is_tie ? status_is_bad(execution->last) : execution->bad_confidence > execution->good_confidence;
    return is_bad ? execution->bad : execution->good;
}

/* Records a result, if it is at least as convincing as the last of its kind. Returns whether it did. */
bool execution_add_result(struct arena *arena, struct execution *execution, enum tg_status status,
                          enum confidence confidence, size_t line);

/* Sets the test's message, without making it an extra for nothing. */
void test_set_message(struct arena *arena, struct tg_test *test, const char *message);

static inline void test_set_duration(struct tg_test *test, double seconds)
{
    test->duration = seconds;
    test->duration_source = DURATION_RUNNER;
}

#endif
