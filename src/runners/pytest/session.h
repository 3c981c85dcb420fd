/* What has been seen of one pytest session. settle.h makes a run of it. */
#ifndef RUNNERS_PYTEST_SESSION_H
#define RUNNERS_PYTEST_SESSION_H

#include "base/table.h"
#include "runners/pytest/outcome.h"
#include "runners/runner.h"
#include "runners/stopwatch.h"

/* One execution of a test, or a file that could not be collected. */
struct item {
    struct tg_test *test;
    struct tg_test *last_attempt;
    double begun;
    size_t verdict_line; /* pytest lists failures, and errors, in the order of these */
    size_t error_line;
    uint32_t teardown_errors;
    uint32_t failed_subtests;

    /* Under -s any status word may be output, so the best of either colour is kept until the report settles it. */
    enum standing calm_standing;
    enum standing bad_standing;
    enum tg_status calm;
    enum tg_status bad;
    enum tg_status subtests; /* the worst of theirs */
    bool bad_is_later : 1;
    bool is_begun : 1;
    bool has_subtests : 1;
    bool hides_subtests : 1; /* the words for unittest's subtests were captured with its output, leaving its id twice */
    bool is_listed_failed : 1; /* in the short summary */
    bool is_listed_error : 1;
    bool is_collector : 1;
    bool errs_in_teardown : 1; /* known from a title, in a run that names no passes */
    bool is_blamed : 1;        /* it was running when the session died */
    bool is_gone : 1;
    unsigned timed_phases : 3;
};

enum section_kind { SECTION_FAILURE, SECTION_ERROR, SECTION_RERUN, SECTION_CALM, SECTION_KIND_COUNT };

/* The text under one "____ title ____". */
struct section {
    const char *title; /* without "ERROR at setup of " */
    const char *heading;
    const char *details;
    const char *output;
    size_t line;
    size_t item; /* NOT_FOUND until it is matched */
    size_t next_of_item;
    enum section_kind kind;
    enum { PHASE_CALL, PHASE_SETUP, PHASE_TEARDOWN, PHASE_COLLECT } phase;
};

/* A line of the short summary or of --durations. */
struct listing {
    const char *text; /* from the id on */
    size_t line;
    enum { LISTING_OUTCOME, LISTING_SUBTEST, LISTING_RERUN, LISTING_SKIPS, LISTING_DURATION } kind;
    enum tg_status status;
    unsigned phase; /* of a duration, as a bit */
    size_t count;   /* of skips */
    double duration;
};

struct session {
    struct findings *findings;
    struct gleaning *gleaning;
    size_t line;
    size_t last_line; /* of the progress */
    enum { STYLE_UNKNOWN, STYLE_DOTS, STYLE_VERBOSE } style;
    bool has_header;
    bool has_report;
    bool is_closed;
    bool is_stopped;       /* by -x, or by errors in collection */
    bool is_distributed;   /* xdist */
    const char *root;      /* or NULL */
    const char *cut_short; /* the words that tell of an interrupt or internal error, or NULL */

    size_t selected; /* by the "collected" line, or NOT_FOUND */
    size_t collection_skips;
    size_t collection_errors;
    size_t first_percent;
    size_t percent;   /* of the latest marker, or NOT_FOUND */
    const char *file; /* whose dots came last, or NULL */
    size_t file_count;
    size_t dots;
    bool is_mid_line; /* the latest dots had no marker after them */
    bool dots_show_failure;
    bool dots_are_clean; /* no other text came between them */

    size_t subtest_counts[STATUS_COUNT];
    size_t reruns;
    struct stopwatch watch;

    struct item *items;
    size_t item_count;
    size_t item_capacity;
    struct table by_id; /* the latest item of each id, of the first `indexed` */
    size_t indexed;
    struct section *sections;
    size_t section_count;
    size_t section_capacity;
    struct listing *listings;
    size_t listing_count;
    size_t listing_capacity;
};

struct session session_new(struct findings *findings, const struct line *first);

/* Each returns NULL when memory runs out. Adding moves what was added before. */
struct item *session_add_item(struct session *session, struct span id, size_t line);
struct section *session_add_section(struct session *session, struct section section);
struct listing *session_add_listing(struct session *session, struct listing listing);

/* The latest item with that id, or NULL. */
struct item *session_find(struct session *session, struct span id);

/* Records a verdict, if it stands at least as well as the last of its colour. Returns whether it did. */
bool item_add_verdict(struct item *item, enum tg_status status, enum standing standing, size_t line);

/* Records a further report of the same execution: a subtest's, or a teardown's that is no error. */
void item_add_subtest(struct session *session, struct item *item, enum tg_status status, size_t line);

/* Moves what is known of the item's present attempt to its retries. */
void item_add_rerun(struct session *session, struct item *item, size_t line);

static inline enum standing item_standing(const struct item *item)
{
    return item->bad_standing > item->calm_standing ? item->bad_standing : item->calm_standing;
}

/* The status of its setup or call; meaningless if it has no standing. */
static inline enum tg_status item_verdict(const struct item *item)
{
    const bool is_tie = item->bad_standing == item->calm_standing;
    return (is_tie ? item->bad_is_later : item->bad_standing > item->calm_standing) ? item->bad : item->calm;
}

void session_free(struct session *session);

#endif
