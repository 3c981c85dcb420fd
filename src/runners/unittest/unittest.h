/* unittest's TextTestRunner, and the family of runners built on it: what the parts of its reader share.
 *
 * A run has no header. Its tests may print anything between a name and its result, and its closing lines count tests
 * and, apart from them, each failing subtest, fixture and cleanup. */
#ifndef RUNNERS_UNITTEST_UNITTEST_H
#define RUNNERS_UNITTEST_UNITTEST_H

#include "assemble/counts.h"
#include "assemble/death.h"
#include "assemble/sections.h"
#include "base/digests.h"
#include "runners/runner.h"
#include "runners/unittest/shapes.h"
#include "runners/unittest/test_line.h"

struct unittest {
    struct builder *builder;
    struct range *range;

    /* The closing lines. */
    struct counts counts;
    bool has_outcome;
    bool joins_failures; /* its one count, of failures, includes errors and unexpected successes */

    /* The report. */
    size_t report; /* its first line; where the closing lines start if there is none */
    size_t bad_sections;
    bool is_report_whole;     /* it has a section for each failure that the counts promise, so no other test failed */
    struct heading *headings; /* one for each section */
    size_t heading_capacity;
    struct table waiting[2]; /* by id, the first section that no test has taken: of errors, and of the rest */
    struct digests captured; /* the lines of its captured output */

    /* The progress. */
    bool names_each_result; /* since Python 3.11: a test's second result, and a skipped class, come with a name */
    bool is_timed;          /* as by xmlrunner: each result has a duration, and only a test's last is printed */
    bool is_absltest;
    size_t tests; /* that the total would count */
    size_t found[STATUS_COUNT];
    size_t skipped_tests;
    size_t nameless_skips;
    size_t spare_errors; /* words that no section of their test needs, and so may be a fixture's */
    size_t passes_set_aside;
    struct doubt *doubts; /* tests whose result waits for the counts */
    size_t doubt_count;
    size_t doubt_capacity;

    struct death death;
    enum { LAST_HAS_ENDED, LAST_IS_RUNNING, LAST_MAY_BE_RUNNING } last; /* test */
    bool last_has_failed;
};

struct heading {
    struct tg_test *named; /* has its id, its docstring and its duration */
    size_t next;           /* section with that id, in the same table */
    bool is_fixture;
};

struct doubt {
    struct tg_test *test;
    enum { DOUBT_LATER_OK, DOUBT_OK_WITHIN, DOUBT_NO_RESULT, DOUBT_NO_SECTION } kind;
};

/* start.c */
struct run_start unittest_find_start(struct assembly *assembly, const struct signs *before, const struct range *range);
struct counts unittest_counts(struct assembly *assembly, const struct range *range);

/* report.c: the sections, and the copies of their captured output that -b prints elsewhere. */
void unittest_read_report(struct unittest *unittest);
void unittest_mark_copies(struct unittest *unittest);
void unittest_read_durations(struct unittest *unittest);
/* Gives a test the next section that has its id: an error's if `status` is TG_ERRORED, else any other. Or returns NULL.
 */
struct section *unittest_take_section(struct unittest *unittest, struct tg_test *test, enum tg_status status,
                                      bool only_of_subtest);
void unittest_give_section(struct unittest *unittest, size_t section, struct tg_test *test);
/* Whether it is a traceback through the test's own function, of which one execution has at most one. */
bool unittest_section_is_of_body(struct unittest *unittest, size_t section);

/* names.c: gives ROLE_TEST_START to each line that starts a test, and ROLE_SUBTEST to each that names it again. */
void unittest_choose_tests(struct unittest *unittest);

/* A name and what goes with it. */
struct entry {
    struct test_line line;
    size_t last; /* its docstring's line, if it has one */
    struct span description;
    bool may_be_quoted; /* its result may be the end of its docstring */
};

bool unittest_read_entry(const struct unittest *unittest, size_t index, struct entry *entry);

/* progress.c: makes a test of each such line, with its result. */
void unittest_read_progress(struct unittest *unittest);

/* counts.c: adds the tests that only sections name, and holds all against the closing lines. */
void unittest_conclude(struct unittest *unittest);

#endif
