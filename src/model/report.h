/* The result tree: a report holds runs, and a run holds tests. All of it lives in the report's arena.
 * Text is valid UTF-8 without NULs, but may hold any other control character. NULL text is unknown. */
#ifndef MODEL_REPORT_H
#define MODEL_REPORT_H

#include "model/arena.h"
#include "model/explanation.h"
#include "model/runner.h"
#include "testglean.h"

/* Any negative time or duration is unknown. */
#define UNKNOWN_TIME (-1.0)

/* Also the doubt of an unverified run in a report that was stored before runs had one. */
#define NO_CLOSING_COUNTS "the log has no closing counts for this run"

enum { STATUS_COUNT = TG_XPASSED + 1, STATE_COUNT = TG_UNVERIFIED + 1 };

enum duration_source { DURATION_NONE, DURATION_RUNNER, DURATION_CLOCK };

/* What most tests of a large run do without. */
struct test_extra {
    const char *description; /* the docstring line that the runner printed */
    const char *exception;
    const char *message; /* one line, without the exception's type */
    const char *details;
    const char *output;
    struct property *properties; /* those that the test recorded, in order */
    struct tg_test *retry;       /* the first earlier attempt; in an attempt, the next one */
    size_t file_line;            /* 0 when unknown */
};

struct tg_test {
    const char *id; /* the three names are never NULL */
    const char *classname;
    const char *name;
    const char *file;
    const struct test_extra *extra; /* never NULL; shared among tests until test_edit */
    double duration;                /* seconds */
    size_t line;                    /* of the log; 0 when unknown */
    enum tg_status status;
    enum duration_source duration_source;
};

/* Unnamed tests that share a status and a file. */
struct unnamed_tests {
    const char *file; /* whose dots they were, or NULL */
    size_t count;
    enum tg_status status;
};

/* One number of a closing line, under the runner's own word for it: "tests", "failures", "xfailed". */
struct declared_count {
    const char *word;
    size_t count;
};

struct tg_run {
    const char *source; /* never NULL */
    const char *name;   /* the module, where the log names it */
    const char *env;
    const char *directory;       /* pytest's rootdir, as the log spells it */
    const char *stored_in;       /* the report that it was read from; NULL for a log */
    struct property *properties; /* those that were stored with it; see model/properties.h */
    const char *note;            /* one line on why the run is not verified, or has a `failure`; else NULL */
    /* One line on why the log does not show that all went well: the run has no end, the CI system stopped collecting,
     * or the closing line counts a word that may mean failure. Else NULL. */
    const char *doubt;
    /* Why it failed for a reason that is no test's: it never started, missed a threshold, or its env or its input
     * failed. This is an error with the classname "testglean", and is not among `tests`. NULL if there is none. */
    struct tg_test *failure;
    size_t number; /* from 1 within its source */
    size_t line;
    size_t unnamed;
    /* They add up to `unnamed`. There are none where only the declared counts tell the statuses. */
    struct unnamed_tests *unnamed_groups;
    size_t unnamed_group_count;
    double started;                  /* seconds since 1970 */
    double duration;                 /* as declared */
    struct declared_count *declared; /* NULL without a closing line */
    size_t declared_count;
    struct tg_test **tests;
    size_t test_count;
    size_t unselected_count; /* so many follow the others in `tests`, left out by a selection */
    size_t retried;          /* failures that a later run passed, and holds as the attempts of its flaky tests */
    /* The ids in its whole log that hold a "*", sorted. In a list of known failures they are no patterns. */
    const char **starred_ids;
    size_t starred_count;
    const struct runner *runner;
    enum tg_state state;
    bool declared_failure;
    bool stopped_early; /* by its own word, as after a first failure, so that some tests may not have run */
    bool is_retry;      /* the log says that it runs again what failed before it, or that its command exited 0 */
    bool is_rerun;      /* a retry of --rerun, in which a test that fails again is still one test */
    bool is_ignored;    /* its orchestrator said that its failure does not count */
};

/* Runs in order. A zeroed list is empty. */
struct run_list {
    struct tg_run **items;
    size_t count;
    size_t capacity;
};

/* A source in which no run was found. */
struct empty_log {
    const char *source;
    size_t position; /* how many of the report's runs come before it */
    /* If the log ends in failure, an error whose message says so; or, if the log has a traceback, with the exception,
     * message, place and details of the last one. Else NULL. */
    const struct tg_test *failure;
    const char *stored_in; /* these two are as in a run */
    struct property *properties;
    struct empty_log *next;
};

enum env_outcome { ENV_OUTCOME_PASSED, ENV_OUTCOME_SKIPPED, ENV_OUTCOME_IGNORED };

/* An orchestrator's word on an env that did not fail the job. It is all that a log has of an env that printed no run.
 */
struct env_result {
    const char *env;
    enum env_outcome outcome;
    struct env_result *next;
};

struct tg_report {
    struct arena arena;
    struct run_list runs;
    const char *archive;          /* that tg_read_paths found its source in, or NULL */
    struct empty_log *empty_logs; /* in order */
    struct empty_log *last_empty_log;
    struct env_result *env_results; /* in order; an env may be there more than once, and may also have runs */
    struct env_result *last_env_result;
    struct explained_lines *explanation; /* NULL without the explain option */
    struct explained_lines *last_explained;
};

/* With everything unknown, or NULL. A run starts unverified and a test passed. */
struct tg_run *run_new(struct arena *arena, const struct runner *runner, const char *source, size_t line);
struct tg_test *test_new(struct arena *arena, size_t line);

/* The test's own `extra`, made in `arena` if need be. Never NULL: when memory runs out, changes are lost. */
struct test_extra *test_edit(struct arena *arena, struct tg_test *test);

/* Gives the run a `failure` called `name`, and returns it or NULL. `note` is the run's note and the failure's message;
 * both must live as long as the arena. */
struct tg_test *run_add_failure(struct arena *arena, struct tg_run *run, const char *name, const char *note);

/* Notes, after the runs so far, a source that has none. Returns the note, or NULL. */
struct empty_log *report_add_empty_log(struct tg_report *report, const char *source);

/* Copies `env`. */
void report_add_env_result(struct tg_report *report, struct span env, enum env_outcome outcome);

void run_list_add(struct run_list *list, struct tg_run *run);
/* Leaves `other` empty. */
void run_list_move(struct run_list *list, struct run_list *other);
/* Frees the list, which stays usable, and not its runs. */
void run_list_free(struct run_list *list);

/* The words of the contract: "xfailed", "mismatch". */
const char *status_name(enum tg_status status);
const char *state_name(enum tg_state state);
bool status_find(struct span name, enum tg_status *status);

static inline bool status_is_bad(enum tg_status status)
{
    return status == TG_FAILED || status == TG_ERRORED;
}

/* Of two outcomes within one test, the one that its record shows. */
enum tg_status status_worse(enum tg_status a, enum tg_status b);

/* Whether such a test counts against the run. None does in an ignored run. An unexpected success does under unittest,
 * unless the closing line says OK as in Python 2.7, and does not under pytest. */
bool status_is_red(const struct tg_run *run, enum tg_status status);

static inline bool test_is_red(const struct tg_run *run, const struct tg_test *test)
{
    return test->status != TG_PASSED && status_is_red(run, test->status);
}

/* Whether it failed in a run whose failure does not count. */
static inline bool test_is_ignored(const struct tg_run *run, const struct tg_test *test)
{
    return run->is_ignored && status_is_bad(test->status);
}

/* Whether it passed after an attempt that did not. */
bool test_is_flaky(const struct tg_test *test);

size_t test_retry_count(const struct tg_test *test);

#endif
