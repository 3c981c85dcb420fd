/* The status word that pytest writes after an id, and the progress marker at the right margin. */
#ifndef RUNNERS_PYTEST_OUTCOME_H
#define RUNNERS_PYTEST_OUTCOME_H

#include "runners/event.h"

struct marker {
    bool is_present;
    size_t percent;  /* NOT_FOUND in the "times" style */
    double duration; /* only in that style; else negative */
};

/* Takes "[ 50%]", "[ 3/12]" or "1.204ms" off the end, or off the start. */
struct marker marker_chop(struct span *text);
struct marker marker_take(struct span *text);

struct status_word {
    const char *text;
    enum event_kind kind; /* a result, a subtest or a retry */
    enum tg_status status;
    const char *rule;
};

struct outcome {
    enum confidence confidence;
    enum event_kind kind;
    const char *rule;
    enum tg_status status;
    double duration; /* "[0.0123s]" after the word; else negative */
    struct span before;
    struct span after;
    struct span reason;
    bool reason_goes_on; /* -vv wraps it */
};

/* Reads a word at the very start; `after` is the rest, without the duration. */
bool outcome_take_word(struct span text, struct outcome *outcome);

bool outcome_take_one_of(struct span text, const struct status_word *words, size_t count, struct outcome *outcome);

/* Reads what follows an id, without the marker. */
struct outcome outcome_read(struct span text);

/* Whether `text` is a word with nothing but what may follow it. */
bool outcome_is_alone(struct span text);

/* Reads a subtest's word that follows its description, as in "[big] (n=1) SUBFAIL". */
bool outcome_take_described_word(struct span text, struct outcome *outcome);

#endif
