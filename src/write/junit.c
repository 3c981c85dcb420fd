#include "write/junit.h"

#include "base/stamp.h"
#include "model/totals.h"
#include "write/junit_case.h"
#include "write/junit_suite.h"

/* A place among the testcases of a report. */
struct cursor {
    size_t run;
    size_t index;
    struct junit_suite suite;
};

/* The part of a suite that goes into one file. */
struct slice {
    struct junit_suite suite;
    size_t first;
    size_t end;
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
    bool many_sources;
};

static struct cursor cursor_at(const struct junit *junit, size_t run)
{
    struct cursor cursor = {.run = run};
    if (run < junit->report->runs.count)
        cursor.suite = junit_suite_of(junit->report->runs.items[run], junit->options);
    return cursor;
}

/* Takes as much of the next suite as *room allows. False when the file is full or the report is done. */
static bool next_slice(const struct junit *junit, struct cursor *cursor, size_t *room, struct slice *slice)
{
    const size_t left = cursor->suite.case_count - cursor->index;
    if (!cursor->suite.run || (left && !*room))
        return false;
    const size_t count = left < *room ? left : *room;
    *slice = (struct slice){cursor->suite, cursor->index, cursor->index + count};
    *room -= count;
    cursor->index += count;
    if (cursor->index == cursor->suite.case_count)
        *cursor = cursor_at(junit, cursor->run + 1);
    return true;
}

static void count_slice(const struct slice *slice, struct counters *counters)
{
    double seconds = 0;
    for (size_t i = slice->first; i < slice->end; i++) {
        struct tg_test made_up;
        const struct tg_test *test = junit_suite_case(&slice->suite, i, &made_up);
        counters->outcomes[junit_outcome_of(slice->suite.run, test)]++;
        seconds += test->duration > 0 ? test->duration : 0;
    }
    const size_t count = slice->end - slice->first;
    counters->tests += count;
    counters->seconds += count == slice->suite.case_count ? run_seconds(slice->suite.run) : seconds;
}

static void write_counters(struct xml *xml, const struct counters *counters)
{
    xml_count(xml, "tests", counters->tests);
    xml_count(xml, "failures", counters->outcomes[JUNIT_FAILURE]);
    xml_count(xml, "errors", counters->outcomes[JUNIT_ERROR]);
}

static void write_property(struct xml *xml, const char *name, const char *value)
{
    if (!value)
        return;
    xml_start(xml, "property");
    xml_attribute(xml, "name", name);
    xml_attribute(xml, "value", value);
    xml_end(xml);
}

static void write_properties(struct xml *xml, const struct junit *junit, const struct tg_run *run)
{
    char unnamed[24];
    snprintf(unnamed, sizeof unnamed, "%zu", run->unnamed);
    xml_start(xml, "properties");
    write_property(xml, "state", state_name(run->state));
    write_property(xml, "unnamed", unnamed);
    write_property(xml, "runner", run->runner->name);
    write_property(xml, "declared_failure", run->declared_failure ? "true" : NULL);
    write_property(xml, "note", run->note);
    write_property(xml, "source", junit->many_sources ? run->source : NULL);
    for (const struct property *property = junit->options->properties; property; property = property->next)
        write_property(xml, property->key, property->value);
    xml_end(xml);
}

/* The path that all the run's tests share, or NULL. */
static const char *only_file(const struct tg_run *run)
{
    const char *const file = run->test_count && !run->unnamed ? run->tests[0]->file : NULL;
    for (size_t i = 0; file && i < run->test_count; i++)
        if (!run->tests[i]->file || strcmp(run->tests[i]->file, file) != 0)
            return NULL;
    return file;
}

static void start_suite(struct xml *xml, struct junit *junit, const struct slice *slice)
{
    const struct tg_run *run = slice->suite.run;
    if (slice->first == 0) {
        const char *const own_name = run->name ? run->name : run->runner->name;
        const char *const chosen = junit->options->suite_name;
        junit_names_choose(&junit->suite_names, NULL, "", chosen ? chosen : own_name);
        junit_names_free(&junit->test_names);
        digests_reserve(&junit->test_names.used, run->test_count);
    }
    struct counters counters = {0};
    count_slice(slice, &counters);
    xml_start(xml, "testsuite");
    xml_attribute(xml, "name", buffer_text(&junit->suite_names.name));
    const char *const file = counters.tests == slice->suite.case_count ? only_file(run) : NULL;
    if (file)
        xml_attribute(xml, "file", file);
    write_counters(xml, &counters);
    xml_count(xml, "skipped", counters.outcomes[JUNIT_SKIPPED]);
    xml_seconds(xml, "time", counters.seconds);
    if (run->started >= 0) {
        struct buffer stamp = {0};
        stamp_add(&stamp, run->started);
        xml_attribute(xml, "timestamp", buffer_text(&stamp));
        buffer_free(&stamp);
    }
    write_properties(xml, junit, run);
}

static void write_suite(struct xml *xml, struct junit *junit, const struct slice *slice)
{
    start_suite(xml, junit, slice);
    for (size_t i = slice->first; i < slice->end && !xml->writer->error; i++) {
        struct tg_test made_up;
        const struct tg_test *test = junit_suite_case(&slice->suite, i, &made_up);
        struct junit_names *names = test == &made_up ? &junit->made_up_names : &junit->test_names;
        junit_names_choose(names, test == &made_up ? NULL : junit->options->prefix, test->classname, test->name);
        if (i + 1 < slice->suite.run->test_count)
            junit_names_expect(names, slice->suite.run->tests[i + 1]->name);
        junit_write_case(xml, names, slice->suite.run, test);
    }
    /* libxml2 leaves out the indent after raw markup, so it is always given that way. */
    buffer_add_byte(xml_markup(xml), ' ');
    xml_end(xml);
}

static void write_file(struct writer *writer, struct junit *junit, size_t most)
{
    struct counters counters = {0};
    struct cursor ahead = junit->cursor;
    struct slice slice;
    for (size_t room = most; next_slice(junit, &ahead, &room, &slice);)
        count_slice(&slice, &counters);

    struct xml xml;
    xml_open(&xml, writer);
    xml_start(&xml, "testsuites");
    /* Codecov rebuilds node ids when the root's name mentions pytest. */
    const struct tg_run *first = junit->cursor.suite.run;
    xml_attribute(&xml, "name", first ? first->runner->junit_title : "tests");
    write_counters(&xml, &counters);
    xml_seconds(&xml, "time", counters.seconds);
    for (size_t room = most; next_slice(junit, &junit->cursor, &room, &slice);)
        write_suite(&xml, junit, &slice);
    xml_end(&xml);
    xml_close(&xml);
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
