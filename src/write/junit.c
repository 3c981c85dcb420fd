#include "write/junit.h"

#include "base/stamp.h"
#include "model/properties.h"
#include "model/totals.h"
#include "write/junit_case.h"
#include "write/junit_place.h"
#include "write/junit_suite.h"
#include "write/phrases.h"

/* A place among the testcases of a report. */
struct cursor {
    size_t run;
    struct junit_suite suite; /* its run is NULL past the last */
};

/* The part of a suite that goes into one file. */
struct slice {
    struct junit_suite suite; /* at the slice's first testcase */
    size_t count;
};

struct counters {
    size_t tests;
    size_t outcomes[JUNIT_OUTCOME_COUNT];
    double seconds;
};

/* What lasts from one file to the next. */
struct junit {
    const struct tg_report *report;
    const tg_options *options;
    struct cursor cursor;
    struct junit_names suite_names;
    struct junit_names test_names;    /* of the present run */
    struct junit_names made_up_names; /* of the whole report */
    struct buffer prefix;             /* of the present run */
    bool many_sources;
};

static struct cursor cursor_at(const struct junit *junit, size_t run)
{
    struct cursor cursor = {.run = run};
    if (run < junit->report->runs.count)
        cursor.suite = junit_suite_of(junit->report->runs.items[run], options_fill_unnamed(junit->options));
    return cursor;
}

/* Takes as much of the next suite as *room allows. False when the file is full or the report is done. */
static bool next_slice(const struct junit *junit, struct cursor *cursor, size_t *room, struct slice *slice)
{
    const size_t left = cursor->suite.case_count - cursor->suite.taken;
    if (!cursor->suite.run || (left && !*room))
        return false;
    *slice = (struct slice){cursor->suite, left < *room ? left : *room};
    *room -= slice->count;
    struct made_up_case made_up;
    for (size_t i = 0; slice->count < left && i < slice->count; i++)
        junit_suite_next(&cursor->suite, &made_up);
    if (slice->count == left)
        *cursor = cursor_at(junit, cursor->run + 1);
    return true;
}

static void count_slice(struct slice slice, struct counters *counters)
{
    double seconds = 0;
    struct made_up_case made_up;
    for (size_t i = 0; i < slice.count; i++) {
        const struct tg_test *test = junit_suite_next(&slice.suite, &made_up);
        counters->outcomes[junit_outcome_of(slice.suite.run, test)]++;
        seconds += test->duration > 0 ? test->duration : 0;
    }
    counters->tests += slice.count;
    counters->seconds += slice.count == slice.suite.case_count ? run_seconds(slice.suite.run) : seconds;
}

static void write_counters(struct xml *xml, const struct counters *counters)
{
    xml_count(xml, "tests", counters->tests);
    xml_count(xml, "failures", counters->outcomes[JUNIT_FAILURE]);
    xml_count(xml, "errors", counters->outcomes[JUNIT_ERROR]);
}

static void write_count_property(struct xml *xml, const char *name, size_t count)
{
    char digits[24];
    snprintf(digits, sizeof digits, "%zu", count);
    junit_write_property(xml, name, digits);
}

/* "unnamed", and "unnamed_skipped" and the like. Of a run that is split, each part counts its own placeholders; if
 * there are none, the first part counts all. */
static void write_unnamed(struct xml *xml, struct slice slice)
{
    const struct tg_run *run = slice.suite.run;
    size_t counts[STATUS_COUNT] = {0};
    struct made_up_case made_up;
    if (slice.count < slice.suite.case_count && slice.suite.placeholder_count) {
        for (size_t i = 0; i < slice.count; i++) {
            const struct tg_test *test = junit_suite_next(&slice.suite, &made_up);
            counts[test->status] += slice.suite.taken > run->test_count &&
                                    slice.suite.taken - run->test_count <= slice.suite.placeholder_count;
        }
    } else if (!slice.suite.taken) {
        run_unnamed_statuses(run, counts);
    }
    size_t sum = 0;
    for (size_t status = 0; status < STATUS_COUNT; status++)
        sum += counts[status];
    write_count_property(xml, "unnamed", sum);
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        char name[24];
        snprintf(name, sizeof name, "unnamed_%s", status_name(status));
        if (counts[status])
            write_count_property(xml, name, counts[status]);
    }
}

static void write_users_properties(struct xml *xml, const struct property *stored, const tg_options *options)
{
    struct property_walk walk = {stored, options->properties};
    for (const struct property *property; (property = properties_next(&walk));)
        junit_write_property(xml, property->key, property->value);
}

/* Those that a user's own could be mistaken for, such as "env", stand before "runner", where a user's never does. */
static void write_properties(struct xml *xml, struct junit *junit, const struct slice *slice, bool has_red)
{
    const struct tg_run *run = slice->suite.run;
    const bool is_whole = slice->count == slice->suite.case_count;
    xml_start(xml, "properties");
    junit_write_property(xml, "state", state_name(run->state));
    write_unnamed(xml, *slice);
    junit_write_property(xml, "env", run->env);
    junit_write_property(xml, "source", junit->many_sources ? run->source : NULL);
    junit_write_property(xml, "prefix", junit->prefix.length ? buffer_text(&junit->prefix) : NULL);
    junit_write_property(xml, "failure", run->failure ? run->failure->name : NULL);
    /* In a report from 0.2, an unverified run has no such property, and is in doubt. */
    junit_write_property(xml, "doubt", run->doubt || run->state != TG_UNVERIFIED ? run->doubt : "");
    junit_write_property(xml, "retry", run->is_retry ? "true" : NULL);
    junit_write_property(xml, "ignored", run->is_ignored ? "true" : NULL);
    junit_write_property(xml, "stopped_early", run->stopped_early ? "true" : NULL);
    if (run->retried)
        write_count_property(xml, "retried", run->retried);
    junit_write_property(xml, "runner", run->runner->name);
    junit_write_property(xml, "declared_failure", run->declared_failure && (is_whole || has_red) ? "true" : NULL);
    junit_write_property(xml, "note", run->note);
    write_users_properties(xml, run->properties, junit->options);
    xml_end(xml, "properties");
}

/* A suite without testcases keeps the fact that a log without a run ended in failure. */
static void write_empty_log(struct xml *xml, struct junit *junit, const struct empty_log *log)
{
    struct buffer reason = {0};
    junit_names_choose(&junit->suite_names, NO_SPAN, "", "no test run");
    xml_start(xml, "testsuite");
    xml_attribute(xml, "name", buffer_span(&junit->suite_names.name));
    write_counters(xml, &(struct counters){0});
    xml_count(xml, "skipped", 0);
    xml_seconds(xml, "time", 0);
    xml_start(xml, "properties");
    junit_write_property(xml, "source", log->source);
    junit_write_property(xml, "ending", phrase_reason(&reason, log->failure));
    junit_write_property(xml, "runner", JUNIT_NO_RUNNER);
    write_users_properties(xml, log->properties, junit->options);
    xml_end(xml, "properties");
    xml_end(xml, "testsuite");
    writer_drain(xml->writer);
    buffer_free(&reason);
}

/* The path that all the run's tests share, if there is one. */
static struct span only_file(const struct tg_run *run)
{
    const struct span file = run->test_count && !run->unnamed ? own_place_of(run, run->tests[0]).file : NO_SPAN;
    for (size_t i = 1; file.length && i < run->test_count; i++)
        if (!span_equal(own_place_of(run, run->tests[i]).file, file))
            return NO_SPAN;
    return file;
}

static void choose_names(struct junit *junit, const struct tg_run *run)
{
    struct buffer name = {0};
    junit_names_expand(&name, junit->options->suite_name, run->env);
    if (!name.length) {
        junit_names_expand(&name, "{env}: ", run->env);
        buffer_add_text(&name, run->name ? run->name : run->runner->name);
    }
    junit_names_choose(&junit->suite_names, NO_SPAN, "", buffer_text(&name));
    buffer_free(&name);

    junit_names_expand(&junit->prefix, junit->options->prefix, run->env);
    junit->made_up_names.given_classname = NULL;
    junit_names_free(&junit->test_names);
    digests_reserve(&junit->test_names.used, run->test_count);
}

static void start_suite(struct xml *xml, struct junit *junit, const struct slice *slice)
{
    const struct tg_run *run = slice->suite.run;
    struct counters counters = {0};
    count_slice(*slice, &counters);
    xml_start(xml, "testsuite");
    xml_attribute(xml, "name", buffer_span(&junit->suite_names.name));
    const struct span file = slice->count == slice->suite.case_count ? only_file(run) : NO_SPAN;
    if (file.length)
        xml_attribute(xml, "file", file);
    write_counters(xml, &counters);
    xml_count(xml, "skipped", counters.outcomes[JUNIT_SKIPPED]);
    xml_seconds(xml, "time", counters.seconds);
    if (run->started >= 0) {
        struct buffer stamp = {0};
        stamp_add(&stamp, run->started);
        xml_attribute(xml, "timestamp", buffer_span(&stamp));
        buffer_free(&stamp);
    }
    write_properties(xml, junit, slice, counters.outcomes[JUNIT_FAILURE] || counters.outcomes[JUNIT_ERROR]);
}

static void write_suite(struct xml *xml, struct junit *junit, struct slice slice)
{
    const struct tg_run *run = slice.suite.run;
    if (!slice.suite.taken)
        choose_names(junit, run);
    start_suite(xml, junit, &slice);
    struct made_up_case made_up;
    for (size_t i = 0; i < slice.count && !xml->writer->error; i++) {
        struct junit_names *names = slice.suite.taken < run->test_count ? &junit->test_names : &junit->made_up_names;
        const struct tg_test *test = junit_suite_next(&slice.suite, &made_up);
        junit_names_choose(names, buffer_span(&junit->prefix), test->classname, test->name);
        if (slice.suite.taken < run->test_count)
            junit_names_expect(names, run->tests[slice.suite.taken]->name);
        junit_write_case(xml, names, run, test);
    }
    xml_end(xml, "testsuite");
    writer_drain(xml->writer);
}

static void write_file(struct writer *writer, struct junit *junit, size_t most)
{
    struct counters counters = {0};
    struct cursor ahead = junit->cursor;
    struct slice slice;
    /* Codecov rebuilds node ids when the root's name mentions pytest, so the first run with tests names it. */
    const struct tg_run *leader = ahead.suite.run;
    for (size_t room = most; next_slice(junit, &ahead, &room, &slice);) {
        count_slice(slice, &counters);
        if (leader && !leader->test_count && slice.suite.run->test_count)
            leader = slice.suite.run;
    }

    struct xml xml = xml_open(writer);
    xml_start(&xml, "testsuites");
    xml_attribute(&xml, "name", span_of(leader ? leader->runner->junit_title : "tests"));
    write_counters(&xml, &counters);
    xml_seconds(&xml, "time", counters.seconds);
    for (size_t room = most; next_slice(junit, &junit->cursor, &room, &slice);)
        write_suite(&xml, junit, slice);
    for (const struct empty_log *log = junit->report->empty_logs; log && !junit->cursor.suite.run; log = log->next)
        if (log->failure)
            write_empty_log(&xml, junit, log);
    xml_end(&xml, "testsuites");
}

static struct junit junit_open(const struct tg_report *report, const tg_options *options)
{
    struct junit junit = {.report = report, .options = options};
    junit.cursor = cursor_at(&junit, 0);
    for (size_t i = 1; i < report->runs.count && !junit.many_sources; i++)
        junit.many_sources = strcmp(report->runs.items[i]->source, report->runs.items[0]->source) != 0;
    return junit;
}

static void junit_close(struct junit *junit)
{
    junit_names_free(&junit->suite_names);
    junit_names_free(&junit->test_names);
    junit_names_free(&junit->made_up_names);
    buffer_free(&junit->prefix);
}

void junit_write(struct writer *writer, const struct tg_report *report)
{
    struct junit junit = junit_open(report, writer->options);
    write_file(writer, &junit, SIZE_MAX);
    junit_close(&junit);
}

enum tg_error tg_report_write_split(const tg_report *report, size_t most, tg_stream_fn *next, void *user,
                                    const tg_options *options)
{
    if (!most)
        return TG_ERROR_ARGUMENT;
    struct junit junit = junit_open(report, options_or_defaults(options));
    enum tg_error error = TG_OK;
    do {
        FILE *stream = next(user);
        if (!stream) {
            error = TG_ERROR_OUTPUT;
            break;
        }
        struct writer writer = writer_open(stream, options);
        write_file(&writer, &junit, most);
        error = writer_close(&writer);
    } while (error == TG_OK && junit.cursor.suite.run);
    junit_close(&junit);
    return error;
}
