#include "read/testsuite.h"

#include "base/memory.h"
#include "base/stamp.h"
#include "model/options.h"
#include "model/verify.h"
#include "read/case_names.h"
#include "read/xml_node.h"
#include "write/junit_suite.h"

#include <stdlib.h>

static const char *const counter_names[COUNTER_COUNT] = {"tests", "failures", "errors", "skipped"};

/* A counter may claim any number. */
static size_t sum(size_t a, size_t b)
{
    return a < SIZE_MAX - 1 - b ? a + b : SIZE_MAX - 1;
}

static void set_dialect(struct junit_input *suite, enum junit_dialect dialect, const struct runner *runner)
{
    suite->dialect = dialect;
    suite->run->runner = runner;
    if (span_is(case_name_without_number(span_of(suite->run->name)), runner->name))
        suite->run->name = NULL;
}

/* xmlrunner ends a suite's name with the time: "-20250304101112". */
static struct span without_stamp(struct span name)
{
    const size_t dash = span_find_last_byte(name, '-');
    const struct span stamp = span_from(span_from(name, dash), 1);
    return stamp.length == 14 && span_count_leading(stamp, "0123456789") == 14 ? span_head(name, dash) : name;
}

/* The suite's name can be configured; its hostname and the root's name, if it has one, remain. Node's test runner
 * writes the same, and a count of disabled tests. */
static bool is_by_pytest(const xmlNode *node)
{
    const xmlNode *root = node->parent && node_is(node->parent, "testsuites") ? node->parent : NULL;
    return span_is(node_attribute(node, "name"), "pytest") || node_attribute(node, "skips").length ||
           (root && node_attribute(node, "hostname").length && !node_attribute(node, "disabled").length &&
            (!root->properties || span_is(node_attribute(root, "name"), "pytest tests")));
}

struct junit_input *junit_input_open(struct reading *reading, struct junit_input *outer, const xmlNode *node,
                                     size_t line)
{
    struct arena *arena = &reading->report->arena;
    const char *const source = outer ? outer->run->source : arena_text(arena, span_of(reading->source));
    struct tg_run *run = run_new(arena, runner_named("unittest"), source, line);
    struct junit_input *suite = run ? memory_new(1, sizeof *suite) : NULL;
    if (!suite)
        return NULL;
    *suite = (struct junit_input){.outer = outer, .reading = reading, .run = run};
    suite->is_container = node_is(node, "testsuites");
    run->stored_in = source;
    run->state = TG_VERIFIED; /* until its properties, its cases or its counters say less */
    run->name = arena_text_or_null(arena, without_stamp(node_attribute(node, "name")));
    run->duration = node_seconds(node, "time");
    struct span stamp = node_attribute(node, "timestamp");
    stamp_take(&stamp, &run->started);
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        suite->declared[i] = node_count(node, counter_names[i]);
        suite->has_bad_counter |= suite->declared[i] == NOT_FOUND && node_attribute(node, counter_names[i]).length;
    }
    if (is_by_pytest(node))
        set_dialect(suite, DIALECT_PYTEST, runner_named("pytest"));
    /* pytest has subtests from version 9 on, and has named the root since shortly before. */
    suite->counts_subtests = outer && span_is(node_attribute(node->parent, "name"), "pytest tests");
    return suite;
}

void junit_input_add_properties(struct junit_input *suite, const xmlNode *node)
{
    if (suite->dialect != DIALECT_OURS && own_suite_open(&suite->own, node, suite->run, &suite->reading->report->arena))
        set_dialect(suite, DIALECT_OURS, suite->run->runner);
}

static void count_case(struct junit_input *suite, const struct case_counts *counts)
{
    static const enum junit_outcome counted[COUNTER_COUNT] = {JUNIT_PASS, JUNIT_FAILURE, JUNIT_ERROR, JUNIT_SKIPPED};
    size_t outcomes = counts->elements[JUNIT_PASS];
    for (size_t i = COUNTER_FAILURES; i < COUNTER_COUNT; i++) {
        suite->found[i].fewest += counts->elements[counted[i]] > 0;
        suite->found[i].most += counts->elements[counted[i]];
        outcomes += counts->elements[counted[i]];
    }
    struct found *tests = &suite->found[COUNTER_TESTS];
    tests->fewest++;
    /* pytest counts outcomes, among them the pass that came before a teardown's error. */
    tests->most += suite->dialect == DIALECT_PYTEST ? outcomes + (outcomes == counts->teardowns) : 1;
}

static void mark_incomplete(struct tg_run *run, const char *note)
{
    run->state = TG_INCOMPLETE;
    run->note = note;
}

/* Whether the testcase is no test: one of our own, or pytest's account of its own crash. */
static bool take_if_about_run(struct junit_input *suite, struct case_names names, struct tg_test *test)
{
    const bool ours = suite->dialect == DIALECT_OURS;
    if (ours && own_suite_take_placeholder(&suite->own, names, test->status, &suite->reading->report->arena)) {
        suite->reading->tests_made--; /* it is counted among the unnamed */
        return true;
    }
    if (ours && test->status == TG_ERRORED && own_suite_is_class(&suite->own, names.classname, JUNIT_RUN_CLASSNAME))
        own_suite_take_failure(&suite->own, test, suite->run);
    else if (suite->dialect == DIALECT_PYTEST && span_is(names.classname, "pytest") && span_is(names.name, "internal"))
        mark_incomplete(suite->run, "pytest stopped with an internal error");
    else
        return false;
    suite->run_errors++;
    return true;
}

/* Sets the test's names, and returns whether the testcase may be a further part of an earlier one. */
static bool name_case(struct junit_input *suite, const xmlNode *node, struct case_names names, struct tg_test *test)
{
    struct arena *arena = &suite->reading->report->arena;
    const struct runner *runner = suite->run->runner;
    const bool by_xmlrunner = suite->dialect == DIALECT_OTHER && node_attribute(node, "timestamp").length &&
                              !node_attribute(node, "status").length;
    const bool is_part = by_xmlrunner && status_is_bad(test->status);
    if (is_part && names.classname.length)
        names.name = case_name_without_subtest(names.name);
    if (suite->dialect == DIALECT_OURS && span_is(names.classname, "unknown"))
        names.classname = NO_SPAN;
    const struct case_names plain = {names.classname, case_name_without_number(names.name), names.file};
    if (suite->dialect == DIALECT_OURS && plain.name.length < names.name.length) {
        case_names_apply(plain, runner, test, arena);
        if (table_get(&suite->by_id, span_of(test->id)) != NOT_FOUND)
            return false;
    }
    case_names_apply(names, runner, test, arena);
    return is_part;
}

static struct read_case *append_case(struct junit_input *suite, struct tg_test *test)
{
    const size_t known = suite->by_id.count;
    struct read_case **latest = memory_grow(suite->latest, known, &suite->latest_capacity, sizeof(struct read_case *));
    if (!latest)
        return NULL;
    suite->latest = latest;
    struct read_case *item = arena_new(&suite->cases, 1, sizeof *item);
    size_t *index = item ? table_at(&suite->by_id, span_of(test->id)) : NULL;
    if (!index)
        return NULL;
    if (*index == NOT_FOUND)
        *index = known;
    else
        item->same = latest[*index];
    latest[*index] = item;
    item->test = test;
    *(suite->last ? &suite->last->next : &suite->first) = item;
    suite->last = item;
    return item;
}

void junit_input_add_case(struct junit_input *suite, const xmlNode *node, size_t line)
{
    const struct case_names names = {node_attribute(node, "classname"), node_attribute(node, "name"),
                                     node_attribute(node, "file")};
    suite->has_cases = true;
    if (suite->dialect == DIALECT_PYTEST && !names.classname.length && !names.name.length) {
        mark_incomplete(suite->run, "pytest was interrupted in a test that the report does not name");
        return;
    }
    struct tg_test *test = test_new(&suite->reading->report->arena, line);
    if (!test)
        return;
    suite->reading->tests_made++;
    const struct case_counts counts = junit_read_case(node, suite->dialect, test, suite->reading);
    count_case(suite, &counts);
    if (take_if_about_run(suite, names, test))
        return;
    const bool is_part = name_case(suite, node, names, test);
    struct read_case *item = append_case(suite, test);
    if (!item || !item->same)
        return;
    item->is_part = is_part;
    if (suite->dialect != DIALECT_PYTEST)
        return;
    /* A teardown's error after a failure is a testcase of its own, which only later versions count. */
    item->is_part = counts.teardowns && test->status == TG_ERRORED && item->same->test->status == TG_FAILED;
    suite->found[COUNTER_TESTS].fewest -= item->is_part;
    suite->superseded += item->same->test->status == TG_PASSED;
}

void junit_input_add_failure(struct junit_input *suite, const xmlNode *node, size_t line)
{
    struct arena *arena = &suite->reading->report->arena;
    struct tg_run *run = suite->run;
    /* Writers differ on whether it is counted. */
    suite->found[COUNTER_TESTS].most++;
    suite->found[node_is(node, "failure") ? COUNTER_FAILURES : COUNTER_ERRORS].most++;
    if (run->failure || !run_add_failure(arena, run, "failed suite", run->note))
        return;
    junit_read_failure(node, run->failure, suite->reading);
    run->failure->line = line;
    if (!run->failure->extra->message)
        test_edit(arena, run->failure)->message = "the report has a failure outside its testcases";
}

static size_t declared_reds(const struct junit_input *suite)
{
    const size_t failures = suite->declared[COUNTER_FAILURES];
    const size_t errors = suite->declared[COUNTER_ERRORS];
    return sum(failures == NOT_FOUND ? 0 : failures, errors == NOT_FOUND ? 0 : errors);
}

static size_t found_reds(const struct junit_input *suite)
{
    return sum(suite->found[COUNTER_FAILURES].most, suite->found[COUNTER_ERRORS].most);
}

/* The counters of a root are loose: some writers leave skips out, or call errors failures. What matters is whether they
 * tell of tests or failures that no suite shows. */
static bool declares_more(const struct junit_input *suite)
{
    const size_t tests = suite->declared[COUNTER_TESTS];
    return declared_reds(suite) > found_reds(suite) || (tests != NOT_FOUND && tests > suite->found[COUNTER_TESTS].most);
}

static void verify_counters(struct junit_input *suite, bool whole)
{
    struct tg_run *run = suite->run;
    struct arena *arena = &suite->reading->report->arena;
    struct verification verification = {0};
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const size_t declared = suite->declared[i];
        struct found found = suite->found[i];
        if (i == COUNTER_TESTS && whole && suite->has_cases && suite->counts_subtests &&
            suite->dialect == DIALECT_PYTEST)
            found.most = SIZE_MAX;
        if (declared != NOT_FOUND && (declared < found.fewest || declared > found.most))
            verify_count(&verification, counter_names[i], declared, declared > found.most ? found.most : found.fewest);
    }
    if (verification.count && run->state != TG_INCOMPLETE) {
        verify_conclude(&verification, run, run->line, arena);
    } else if (run->state == TG_VERIFIED && suite->has_bad_counter) {
        run->state = TG_UNVERIFIED;
        run->note = "a counter of the testsuite is not a number";
    } else if (run->state == TG_VERIFIED && (!whole || suite->declared[COUNTER_TESTS] == NOT_FOUND)) {
        run->state = TG_UNVERIFIED;
        run->note = whole ? "the testsuite declares no number of tests" : "the report breaks off within the testsuite";
    }
    const bool only_surplus = verification.count == 1 && verification.differences[0].what == counter_names[0] &&
                              verification.differences[0].declared > verification.differences[0].found;
    if (only_surplus && whole && suite->dialect == DIALECT_PYTEST && run->state == TG_MISMATCH) {
        struct buffer note = {0};
        buffer_format(&note, "%s; with pytest-subtests, passing subtests are counted and get no testcase", run->note);
        run->note = arena_text(arena, buffer_span(&note));
        buffer_free(&note);
    }
}

/* The counters become the run's closing counts, in terms of tests where they have been found to count testcases. */
static void declare(struct junit_input *suite)
{
    struct tg_run *run = suite->run;
    size_t *counts = suite->declared;
    run->declared_failure |=
        declared_reds(suite) > (suite->dialect == DIALECT_OURS ? found_reds(suite) : suite->inner_reds);
    if (run->failure && !run->note)
        run->note = run->failure->extra->message;
    if (counts[COUNTER_TESTS] == NOT_FOUND || suite->inner_tests || (suite->is_container && !suite->has_cases))
        return;
    if (run->state == TG_VERIFIED && suite->dialect != DIALECT_OURS)
        counts[COUNTER_TESTS] = run->test_count;
    else if (counts[COUNTER_TESTS] >= suite->run_errors)
        counts[COUNTER_TESTS] -= suite->run_errors;
    if (counts[COUNTER_ERRORS] != NOT_FOUND && counts[COUNTER_ERRORS] >= suite->run_errors)
        counts[COUNTER_ERRORS] -= suite->run_errors;
    run->declared = arena_new(&suite->reading->report->arena, COUNTER_COUNT, sizeof *run->declared);
    for (size_t i = 0; run->declared && i < COUNTER_COUNT; i++)
        if (counts[i] != NOT_FOUND)
            run->declared[run->declared_count++] = (struct declared_count){counter_names[i], counts[i]};
}

/* Where a suite's counters disagree with its testcases, that is the suite's mismatch, and the outer one may follow
 * either. */
static void count_in_outer(const struct junit_input *suite, struct junit_input *outer)
{
    outer->is_container = true;
    outer->inner_tests = sum(outer->inner_tests, suite->found[COUNTER_TESTS].fewest);
    const size_t reds = declared_reds(suite) > found_reds(suite) ? declared_reds(suite) : found_reds(suite);
    outer->inner_reds = sum(outer->inner_reds, reds);
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const struct found found = suite->found[i];
        const size_t declared = suite->declared[i] == NOT_FOUND ? found.most : suite->declared[i];
        outer->found[i].fewest = sum(outer->found[i].fewest, declared < found.fewest ? declared : found.fewest);
        outer->found[i].most = sum(outer->found[i].most, declared > found.most ? declared : found.most);
    }
}

static void add_empty_log(const struct junit_input *suite)
{
    struct tg_report *report = suite->reading->report;
    struct empty_log *log = report_add_empty_log(report, suite->own.source);
    if (!log)
        return;
    log->stored_in = suite->run->stored_in;
    log->properties = suite->run->properties;
    log->failure = run_add_failure(&report->arena, suite->run, "failed log", suite->own.ending);
    if (suite->run->failure)
        suite->run->failure->line = 0;
}

struct tg_run *junit_input_close(struct junit_input *suite, bool whole)
{
    const bool is_empty_log = suite->own.ending && !suite->has_cases;
    const bool is_run = !is_empty_log && (suite->has_cases || !suite->is_container || suite->run->failure ||
                                          (whole && declares_more(suite)));
    if (is_empty_log)
        add_empty_log(suite);
    struct tg_run *run = is_run ? suite->run : NULL;
    /* pytest-rerunfailures leaves an empty, uncounted testcase for each attempt. A test that ran twice is counted. */
    struct found *tests = &suite->found[COUNTER_TESTS];
    const bool reruns = suite->superseded && suite->declared[COUNTER_TESTS] != tests->most;
    if (reruns) {
        tests->fewest -= suite->superseded;
        tests->most -= suite->superseded;
    }
    if (suite->is_container && !suite->has_cases)
        suite->run->duration = UNKNOWN_TIME; /* the inner suites have it */
    if (run) {
        junit_merge_cases(suite->first, reruns, suite->reading->options->max_output, run,
                          &suite->reading->report->arena);
        verify_counters(suite, whole);
        declare(suite);
    }
    if (suite->dialect == DIALECT_OURS)
        own_suite_close(&suite->own, suite->run, &suite->reading->report->arena);
    if (suite->outer)
        count_in_outer(suite, suite->outer);
    free(suite->latest);
    table_free(&suite->by_id);
    arena_free(&suite->cases);
    free(suite);
    return run;
}
