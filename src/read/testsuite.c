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

/* The suite's name can be configured; its hostname and the root's name, if it has one, remain. */
static bool is_by_pytest(const xmlNode *node)
{
    const xmlNode *root = node->parent && node_is(node->parent, "testsuites") ? node->parent : NULL;
    return span_is(node_attribute(node, "name"), "pytest") || node_attribute(node, "skips").length ||
           (root && node_attribute(node, "hostname").length &&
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
    run->state = TG_VERIFIED; /* until its properties, its cases or its counters say less */
    run->name = arena_text_or_null(arena, without_stamp(node_attribute(node, "name")));
    run->duration = node_seconds(node, "time");
    struct span stamp = node_attribute(node, "timestamp");
    stamp_take(&stamp, &run->started);
    for (size_t i = 0; i < COUNTER_COUNT; i++)
        suite->declared[i] = node_count(node, counter_names[i]);
    if (is_by_pytest(node))
        set_dialect(suite, DIALECT_PYTEST, runner_named("pytest"));
    return suite;
}

/* Ours come before those of --property, which may repeat their names. */
static const xmlNode *property(const xmlNode *properties, const char *name)
{
    for (const xmlNode *child = properties->children; child; child = child->next)
        if (node_is(child, "property") && span_is(node_attribute(child, "name"), name))
            return child;
    return NULL;
}

static struct span property_value(const xmlNode *properties, const char *name)
{
    const xmlNode *found = property(properties, name);
    return found ? node_attribute(found, "value") : NO_SPAN;
}

void junit_input_add_properties(struct junit_input *suite, const xmlNode *node)
{
    struct tg_run *run = suite->run;
    struct span unnamed = property_value(node, "unnamed");
    const struct span runner = property_value(node, "runner");
    if (!runner.length || !property(node, "state") || !span_take_count(&unnamed, &run->unnamed))
        return;
    set_dialect(suite, DIALECT_OURS, runner_find(runner) ? runner_find(runner) : suite->run->runner);
    run->state = TG_UNVERIFIED;
    for (int i = 0; i < STATE_COUNT; i++)
        if (span_is(property_value(node, "state"), state_name((enum tg_state)i)))
            run->state = (enum tg_state)i;
    if (run->state != TG_VERIFIED)
        run->note = arena_text_or_null(&suite->reading->report->arena, property_value(node, "note"));
    run->declared_failure = span_is(property_value(node, "declared_failure"), "true");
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

/* Whether the testcase is no test: our own filler, or pytest's account of its own crash. */
static bool take_if_about_run(struct junit_input *suite, struct case_names names)
{
    const bool ours = suite->dialect == DIALECT_OURS;
    if (ours && span_is(names.classname, JUNIT_PLACEHOLDER_CLASSNAME))
        return true;
    if (ours && span_is(names.classname, JUNIT_RUN_CLASSNAME))
        suite->run->declared_failure |= suite->run->state != TG_INCOMPLETE;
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
    if (take_if_about_run(suite, names))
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

static void verify_counters(struct junit_input *suite, bool whole)
{
    struct tg_run *run = suite->run;
    struct arena *arena = &suite->reading->report->arena;
    struct verification verification = {0};
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        const size_t declared = suite->declared[i];
        const struct found found = suite->found[i];
        if (declared != NOT_FOUND && (declared < found.fewest || declared > found.most))
            verify_count(&verification, counter_names[i], declared, declared > found.most ? found.most : found.fewest);
    }
    if (verification.count && run->state != TG_INCOMPLETE) {
        verify_conclude(&verification, run, run->line, arena);
    } else if (run->state == TG_VERIFIED && (!whole || suite->declared[COUNTER_TESTS] == NOT_FOUND)) {
        run->state = TG_UNVERIFIED;
        run->note = whole ? "the testsuite declares no number of tests" : "the report breaks off within the testsuite";
    }
    const bool only_surplus = verification.count == 1 && verification.differences[0].what == counter_names[0] &&
                              verification.differences[0].declared > verification.differences[0].found;
    if (only_surplus && whole && suite->dialect == DIALECT_PYTEST && run->state == TG_MISMATCH) {
        struct buffer note = {0};
        buffer_format(&note, "%s; pytest counts passing subtests, and gives them no testcase", run->note);
        run->note = arena_text(arena, buffer_span(&note));
        buffer_free(&note);
    }
}

/* The counters become the run's closing counts, in terms of tests where they have been found to count testcases. */
static void declare(struct junit_input *suite)
{
    struct tg_run *run = suite->run;
    size_t *counts = suite->declared;
    if (suite->dialect != DIALECT_OURS)
        run->declared_failure = (counts[COUNTER_FAILURES] != NOT_FOUND && counts[COUNTER_FAILURES]) ||
                                (counts[COUNTER_ERRORS] != NOT_FOUND && counts[COUNTER_ERRORS]);
    if (counts[COUNTER_TESTS] == NOT_FOUND || suite->inner_tests)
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

struct tg_run *junit_input_close(struct junit_input *suite, bool whole)
{
    struct tg_run *run = suite->has_cases || !suite->is_container ? suite->run : NULL;
    /* pytest-rerunfailures leaves an empty, uncounted testcase for each attempt. A test that ran twice is counted. */
    struct found *tests = &suite->found[COUNTER_TESTS];
    const bool reruns = suite->superseded && suite->declared[COUNTER_TESTS] != tests->most;
    if (reruns) {
        tests->fewest -= suite->superseded;
        tests->most -= suite->superseded;
    }
    if (run) {
        junit_merge_cases(suite->first, reruns, suite->reading->options->max_output, run,
                          &suite->reading->report->arena);
        verify_counters(suite, whole);
        declare(suite);
    }
    if (suite->outer) {
        suite->outer->is_container = true;
        suite->outer->inner_tests += tests->fewest;
        for (size_t i = 0; i < COUNTER_COUNT; i++) {
            suite->outer->found[i].fewest += suite->found[i].fewest;
            suite->outer->found[i].most += suite->found[i].most;
        }
    }
    free(suite->latest);
    table_free(&suite->by_id);
    arena_free(&suite->cases);
    free(suite);
    return run;
}
