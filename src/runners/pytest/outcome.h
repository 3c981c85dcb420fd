/* The status word that pytest writes after an id, and the progress marker at the right margin. */
#ifndef RUNNERS_PYTEST_OUTCOME_H
#define RUNNERS_PYTEST_OUTCOME_H

#include "base/span.h"
#include "testglean.h"

struct marker {
    bool is_present;
    size_t percent;  /* NOT_FOUND in the "times" style */
    double duration; /* only in that style; else negative */
};

/* Takes "[ 50%]", "[ 3/12]" or "1.204ms" off the end, or off the start. */
struct marker marker_chop(struct span *text);
struct marker marker_take(struct span *text);

/* Under -s the word stands wherever the test's output left off, and teardown's output follows it at once. From the
 * least to the most convincing: */
enum standing {
    STANDING_NONE,
    STANDING_FIRST_WORD, /* "FAILED to connect" */
    STANDING_WITHIN,
    STANDING_AT_START,
    STANDING_AT_END,
    STANDING_ALONE,
    STANDING_MARKED, /* with a marker, in a run that has them */
};

enum outcome_kind { OUTCOME_TEST, OUTCOME_SUBTEST, OUTCOME_RERUN };

struct outcome {
    enum standing standing;
    enum outcome_kind kind;
    enum tg_status status;
    double duration; /* PyTorch's "[0.0123s]"; else negative */
    struct span before;
    struct span after;
    struct span reason;
    bool reason_goes_on; /* -vv wraps it */
};

/* A teardown reports an error, which an xfail mark turns into an expected failure, or a skip. */
static inline bool outcome_may_end_teardown(enum tg_status status)
{
    return status == TG_ERRORED || status == TG_XFAILED || status == TG_SKIPPED;
}

/* Reads a word at the very start; `after` is the rest, without the duration. */
bool outcome_take_word(struct span text, struct outcome *outcome);

/* Reads what follows an id, without the marker. */
struct outcome outcome_read(struct span text);

/* Whether `text` is a word with nothing but what may follow it. */
bool outcome_is_alone(struct span text);

/* The offset of pytest-subtests' word, which follows the subtest's description, or NOT_FOUND. */
size_t outcome_find_plugin_word(struct span text, struct outcome *outcome);

#endif
