/* pytest and its plugins: what the parts of its reader share.
 *
 * pytest counts reports, not tests: a teardown's error, a subtest and a rerun are one more each. Under -v each has a
 * word in the progress. Those that are red have a section too, and a line in the short summary. */
#ifndef RUNNERS_PYTEST_PYTEST_H
#define RUNNERS_PYTEST_PYTEST_H

#include "assemble/counts.h"
#include "assemble/death.h"
#include "assemble/sections.h"
#include "runners/pytest/result_line.h"
#include "runners/pytest/shapes.h"
#include "runners/runner.h"

/* What follows the progress, under "==== title ====", in the order in which it is printed. */
enum part { PART_NONE, PART_RERUNS, PART_ERRORS, PART_FAILURES, PART_PASSES, PART_DURATIONS, PART_SUMMARY, PART_OTHER };

/* For section.kind: one of the first four, which are also what a report can promise, and any of the last three. */
enum section_kind {
    SECTION_FAILURE,
    SECTION_ERROR,
    SECTION_RETRY,
    SECTION_PASS,
    SECTION_KIND_BITS = 3,
    AT_SETUP = 1 << 2,
    AT_TEARDOWN = 1 << 3,
    OF_FILE = 1 << 4
};

/* What is known of builder->tests[i], besides its record. */
struct execution {
    struct tg_test *latest_attempt;
    double begun;    /* while tests run at once, the stamp of its start */
    uint32_t errors; /* reports of that kind */
    bool has_report;
    bool has_result;       /* of the test itself, in its present attempt */
    bool has_other_result; /* than an error */
    bool has_subtests;
    bool has_failed_subtest;
    bool hides_subtests; /* their words were captured with its output, which leaves its id twice */
    bool errs_in_teardown;
    bool is_file;
};

/* A report that promises a section. */
struct promise {
    size_t test;
    struct tg_test *attempt; /* if it is of one */
    enum section_kind kind;
    size_t next; /* with the same title */
    bool is_kept;
};

/* A line of the short summary. */
struct listed {
    struct span id;
    struct span message;
    size_t line;
    struct outcome outcome;
};

/* The dots of one file. */
struct file_dots {
    struct span file;
    size_t statuses[STATUS_COUNT];
};

struct session {
    struct builder *builder;
    struct range *range;
    struct counts counts;
    size_t first_part; /* the line that ends the progress; where the closing lines start if there is no part */

    /* Before the tests. */
    bool has_header;
    bool is_parallel;
    bool is_sugar;
    size_t width; /* of its rules; 0 until one is seen */
    struct span root;
    size_t selected;                /* tests to be run, or NOT_FOUND */
    size_t collected[STATUS_COUNT]; /* files that were skipped or failed to import */

    /* The parts. */
    bool is_stopped;    /* before its last test */
    size_t plugin_stop; /* the line on which a plugin said why, or 0 */
    bool has_main_parts;
    size_t file_sections; /* of files that could not be collected */
    size_t summary;       /* the first line of the short summary, and the line after it */
    size_t summary_end;
    struct listed *listed;
    size_t listed_count;
    size_t listed_capacity;
    struct table bad_ids;    /* of the summary, to their worst status */
    struct table bad_titles; /* of the sections, likewise */

    /* The progress. */
    enum { STYLE_UNKNOWN, STYLE_DOTS, STYLE_VERBOSE } style;
    struct execution *executions;
    size_t execution_capacity;
    size_t named; /* so many tests come from it */
    size_t first_percent;
    size_t percent; /* of the latest marker, or NOT_FOUND */
    struct file_dots *files;
    size_t file_count;
    size_t file_capacity;
    struct own_word *own_words; /* see words.c */
    size_t own_word_count;
    size_t own_word_capacity;
    size_t running; /* the test that the progress ends in, if its result is not sure; else NOT_FOUND */
    size_t last;    /* the same, whatever its result */
    struct death death;

    size_t found[STATUS_COUNT]; /* reports */
    size_t retries;
    struct promise *promises;
    size_t promise_count;
    size_t promise_capacity;
};

/* start.c */
struct run_start pytest_find_start(struct assembly *assembly, const struct signs *before, const struct range *range);

/* parts.c: finds the parts and their sections. */
enum part pytest_part_of(struct span text);
void pytest_read_parts(struct session *session);
/* `title` is without its rule. NULL when memory runs out. */
struct section *pytest_add_section(struct session *session, size_t heading, struct span title, enum part part);
/* The title without "ERROR at setup of" and the like; and without a subtest's description too, unless `is_whole`. */
struct span pytest_section_name(const struct section *section, bool is_whole);

/* stops.c: what stopped the session, and what failed it though no test did. */
bool pytest_is_stop(const struct session *session, size_t index);
void pytest_read_stop(struct session *session, size_t index);
void pytest_read_thresholds(struct session *session);

/* summary.c: reads the short summary before the progress, and applies it afterwards. */
void pytest_read_summary(struct session *session);
void pytest_add_listed(struct session *session, const struct listed *listed);
void pytest_apply_summary(struct session *session);

/* skips.c and durations.c */
void pytest_complete_skips(struct session *session);
void pytest_read_durations(struct session *session);

/* progress.c */
void pytest_read_progress(struct session *session);
/* Returns the test that a line of a verbose run is about, which is a new one unless this tells more of `earlier`. */
size_t pytest_test_for(struct session *session, size_t earlier, struct span id, const struct outcome *outcome,
                       size_t index);
void pytest_note_file(struct session *session, struct span file);
void pytest_note_marker(struct session *session, const struct marker *marker);

/* tests.c: tests, and the reports of each. The first returns the test's index, or NOT_FOUND. */
size_t pytest_add_test(struct session *session, struct span id, size_t index);
void pytest_add_report(struct session *session, size_t test, const struct outcome *outcome, size_t index);
struct tg_test *pytest_add_attempt(struct session *session, size_t test, size_t index);
/* Its title, until the assembly's scratch is next used. */
struct span pytest_title_of(struct session *session, size_t test);

/* words.c: results in a plugin's own words. */
void pytest_add_own_word(struct session *session, size_t test, struct span word, size_t index);
void pytest_settle_own_words(struct session *session);

/* titles.c: gives each section its test. Where nothing else names a failure, its title does. */
void pytest_match_sections(struct session *session);

/* counts.c: reads the closing line, and holds all against it. */
struct counts pytest_counts(struct assembly *assembly, const struct range *range);
void pytest_compare(struct session *session);
bool pytest_is_unknown_count(struct span word);
void pytest_count_dots_as_unnamed(struct session *session);

static inline enum section_kind section_kind_of(const struct section *section)
{
    return (enum section_kind)(section->kind & SECTION_KIND_BITS);
}

#endif
