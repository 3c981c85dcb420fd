/* The result tree: a report holds runs, and a run holds tests. All of it lives in the report's arena.
 * Text is valid UTF-8 without NULs, but may hold any other control character. NULL text is unknown. */
#ifndef MODEL_REPORT_H
#define MODEL_REPORT_H

#include "model/arena.h"
#include "testglean.h"

/* Any negative time or duration is unknown. */
#define UNKNOWN_TIME (-1.0)

enum { STATUS_COUNT = TG_XPASSED + 1, STATE_COUNT = TG_UNVERIFIED + 1 };

enum runner_kind { RUNNER_UNITTEST, RUNNER_PYTEST };
enum duration_source { DURATION_NONE, DURATION_RUNNER, DURATION_CLOCK };

struct tg_test {
    const char *id; /* the three names are never NULL */
    const char *classname;
    const char *name;
    const char *exception;
    const char *message; /* one line, without the exception's type */
    const char *details;
    const char *output;
    const char *file;
    struct tg_test *retry; /* the first earlier attempt; in an attempt, the next one */
    double duration;       /* seconds */
    size_t line;           /* of the log; 0 when unknown */
    size_t file_line;      /* 0 when unknown */
    enum tg_status status;
    enum duration_source duration_source;
};

/* One number of a closing line, under the runner's own word for it: "tests", "failures", "xfailed". */
struct declared_count {
    const char *word;
    size_t count;
};

struct tg_run {
    const char *source; /* never NULL */
    const char *name;   /* the module, where the log names it */
    const char *note;   /* why the run is not verified; NULL if it is */
    size_t number;      /* from 1 within its source */
    size_t line;
    size_t unnamed;
    double started;                  /* seconds since 1970 */
    double duration;                 /* as declared */
    struct declared_count *declared; /* NULL without a closing line */
    size_t declared_count;
    struct tg_test **tests;
    size_t test_count;
    enum runner_kind runner;
    enum tg_state state;
    bool declared_failure;
};

/* Runs in order. A zeroed list is empty. */
struct run_list {
    struct tg_run **items;
    size_t count;
    size_t capacity;
};

struct tg_report {
    struct arena arena;
    struct run_list runs;
};

/* With everything unknown, or NULL. A run starts unverified and a test passed. */
struct tg_run *run_new(struct arena *arena, enum runner_kind runner, const char *source, size_t line);
struct tg_test *test_new(struct arena *arena, size_t line);

void run_list_add(struct run_list *list, struct tg_run *run);
/* Leaves `other` empty. */
void run_list_move(struct run_list *list, struct run_list *other);
/* Frees the list, which stays usable, and not its runs. */
void run_list_free(struct run_list *list);

/* The words of the contract: "xfailed", "mismatch", "pytest". */
const char *status_name(enum tg_status status);
const char *state_name(enum tg_state state);
const char *runner_name(enum runner_kind runner);
bool status_find(struct span name, enum tg_status *status);

static inline bool status_is_bad(enum tg_status status)
{
    return status == TG_FAILED || status == TG_ERRORED;
}

/* Of two outcomes within one test, the one that its record shows. */
enum tg_status status_worse(enum tg_status a, enum tg_status b);

/* Whether its runner holds the test against the run: unittest does so with an unexpected success, pytest does not. */
bool test_is_red(const struct tg_run *run, const struct tg_test *test);

/* Whether it passed after an attempt that did not. */
bool test_is_flaky(const struct tg_test *test);

size_t test_retry_count(const struct tg_test *test);

#endif
