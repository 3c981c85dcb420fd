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

/* pytest counts reports, not tests. */
enum report_kind { REPORT_OF_TEST, REPORT_OF_SUBTEST, REPORT_OF_RETRY };

struct outcome {
    /* Under -s a word is written wherever the test's output left off, and more can follow it. From the least convincing
     * place to the most: */
    enum word_place {
        WORD_NONE,
        WORD_FIRST, /* "FAILED to connect" */
        WORD_WITHIN,
        WORD_AT_START,
        WORD_AT_END,
        WORD_ALONE,
    } place;
    enum report_kind kind;
    enum tg_status status;
    double duration; /* "[0.0123s]" after the word; else negative */
    struct span after;
    struct span reason;
    bool reason_goes_on; /* -vv wraps it */
};

/* Reads a word at the very start; `after` is the rest, without the duration. */
bool outcome_take_word(struct span text, struct outcome *outcome);

/* Whether nothing follows that word but a reason or a subtest's description, which are then read. */
bool outcome_take_tail(struct outcome *outcome);

/* Reads what follows an id, without the marker. */
struct outcome outcome_read(struct span text);

/* Whether `text` is a word with nothing but what may follow it. */
bool outcome_is_alone(struct span text);

/* Reads a subtest's word that follows its description, as in "[big] (n=1) SUBFAIL". */
bool outcome_take_described_word(struct span text, struct outcome *outcome);

/* Finds one of pytest's words among a plugin's own, as in "PARALLEL PASSED". */
bool outcome_find_word(struct span text, struct outcome *outcome);

#endif
