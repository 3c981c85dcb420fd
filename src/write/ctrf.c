#include "write/ctrf.h"

#include "base/table.h"
#include "write/json.h"
#include "write/junit_case.h"
#include "write/junit_place.h"
#include "write/junit_suite.h"
#include "write/phrases.h"

#include <inttypes.h>

enum outcome { OUTCOME_PASSED, OUTCOME_FAILED, OUTCOME_SKIPPED, OUTCOME_COUNT };

struct ctrf {
    struct writer *writer;
    struct buffer scratch;
    size_t outcomes[OUTCOME_COUNT]; /* of the tests so far, unnamed ones included */
    size_t written;
};

static const char *const outcome_names[OUTCOME_COUNT] = {"passed", "failed", "skipped"};

static enum outcome outcome_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_red(run, test))
        return OUTCOME_FAILED;
    return junit_outcome_of(run, test) == JUNIT_SKIPPED ? OUTCOME_SKIPPED : OUTCOME_PASSED;
}

/* 0 when unknown, and small enough for a reader that keeps numbers as doubles. */
static uint64_t milliseconds(double seconds)
{
    return seconds > 0 ? ((uint64_t)((seconds < 1e12 ? seconds : 1e12) * 2000) + 1) / 2 : 0;
}

static void add_optional(struct buffer *out, const char *lead, const char *text)
{
    if (!text)
        return;
    buffer_add_text(out, lead);
    json_add_text(out, text);
}

/* The keys that a test shares with its earlier attempts. */
static void add_attempt(struct ctrf *ctrf, const struct tg_run *run, const struct tg_test *test)
{
    struct buffer *out = &ctrf->writer->text;
    add_optional(out, ",\"status\":", outcome_names[outcome_of(run, test)]);
    buffer_add_text(out, ",\"duration\":");
    buffer_add_count(out, milliseconds(test->duration));
    if (test->extra->exception || test->extra->message || test_is_red(run, test))
        add_optional(out, ",\"message\":", phrase_reason(&ctrf->scratch, test));
    add_optional(out, ",\"trace\":", test->extra->details);
    const size_t own_line = own_place_of(run, test).line;
    if (own_line)
        buffer_format(out, ",\"line\":%zu", own_line);

    struct span output = span_of(test->extra->output);
    const char *lead = ",\"stdout\":[";
    for (struct span line; span_split(&output, '\n', &line); lead = ",") {
        buffer_set(&ctrf->scratch, line);
        add_optional(out, lead, buffer_text(&ctrf->scratch));
        buffer_add_text(out, output.length ? "" : "]");
    }
}

static void add_retries(struct ctrf *ctrf, const struct tg_run *run, const struct tg_test *test)
{
    struct buffer *out = &ctrf->writer->text;
    buffer_format(out, ",\"flaky\":%s,\"retries\":%zu,\"retryAttempts\":[", test_is_flaky(test) ? "true" : "false",
                  test_retry_count(test));
    size_t number = 0;
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry) {
        buffer_format(out, "{\"attempt\":%zu", ++number);
        add_attempt(ctrf, run, attempt);
        buffer_add_text(out, attempt->extra->retry ? "}," : "}]");
    }
}

static void add_test(struct ctrf *ctrf, const struct tg_run *run, const struct tg_test *test)
{
    struct buffer *out = &ctrf->writer->text;
    const char *const name = test->id && *test->id ? test->id : test->name;
    add_optional(out, ctrf->written++ ? ",\n{\"name\":" : "\n{\"name\":", *name ? name : "(no name)");
    add_attempt(ctrf, run, test);
    add_optional(out, ",\"rawStatus\":", status_name(test->status));
    if (*test->classname) {
        add_optional(out, ",\"suite\":[", test->classname);
        buffer_add_byte(out, ']');
    }
    buffer_set(&ctrf->scratch, own_place_of(run, test).file);
    add_optional(out, ",\"filePath\":", ctrf->scratch.length ? buffer_text(&ctrf->scratch) : NULL);
    if (run->env) {
        add_optional(out, ",\"labels\":{\"env\":", run->env);
        buffer_add_byte(out, '}');
    }
    if (test->extra->retry)
        add_retries(ctrf, run, test);
    buffer_add_byte(out, '}');
    ctrf->outcomes[outcome_of(run, test)]++;
    writer_drain(ctrf->writer);
}

/* The summary counts what the list of tests cannot show. */
static void count_unnamed(struct ctrf *ctrf, const struct junit_suite *suite)
{
    if (suite->placeholder_count || options_select_tests(ctrf->writer->options))
        return;
    size_t counts[STATUS_COUNT];
    run_unnamed_statuses(suite->run, counts);
    size_t outcomes[OUTCOME_COUNT] = {0};
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        outcomes[outcome_of(suite->run, &(struct tg_test){.status = status})] += counts[status];
    /* The error that was listed in their place has been counted. */
    outcomes[OUTCOME_FAILED] -= outcomes[OUTCOME_FAILED] && suite->hidden.message;
    for (size_t i = 0; i < OUTCOME_COUNT; i++)
        ctrf->outcomes[i] += outcomes[i] < MOST_UNNAMED ? outcomes[i] : MOST_UNNAMED;
}

static void add_summary(struct ctrf *ctrf, const struct tg_report *report)
{
    double start = UNKNOWN_TIME;
    double stop = UNKNOWN_TIME;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        if (run->started < 0)
            continue;
        const double end = run->started + run_seconds(run);
        start = start < 0 || run->started < start ? run->started : start;
        stop = end > stop ? end : stop;
    }
    /* Readers take the length of the run from stop minus start. */
    const struct totals totals = report_totals(report);
    buffer_format(&ctrf->writer->text,
                  "\"summary\":{\"tests\":%zu,\"passed\":%zu,\"failed\":%zu,\"skipped\":%zu,\"pending\":0,\"other\":0,"
                  "\"flaky\":%zu,\"start\":%" PRIu64 ",\"stop\":%" PRIu64 ",\"duration\":%" PRIu64 "}",
                  ctrf->outcomes[OUTCOME_PASSED] + ctrf->outcomes[OUTCOME_FAILED] + ctrf->outcomes[OUTCOME_SKIPPED],
                  ctrf->outcomes[OUTCOME_PASSED], ctrf->outcomes[OUTCOME_FAILED], ctrf->outcomes[OUTCOME_SKIPPED],
                  totals.flaky, milliseconds(start), milliseconds(start < 0 ? totals.duration : stop),
                  milliseconds(totals.duration));
}

static void add_runs(struct writer *writer, const struct tg_report *report)
{
    struct buffer *out = &writer->text;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        add_optional(out, r ? ",\n{\"source\":" : "\n{\"source\":", run->source);
        buffer_format(out, ",\"run\":%zu,\"state\":\"%s\",\"unnamed\":%zu", run->number, state_name(run->state),
                      run->unnamed);
        add_optional(out, ",\"name\":", run->name);
        add_optional(out, ",\"env\":", run->env);
        add_optional(out, ",\"note\":", run->note);
        add_optional(out, ",\"doubt\":", run->doubt);
        buffer_add_byte(out, '}');
        writer_drain(writer);
    }
}

/* The runners' names, each once. Those of unittest and pytest read "unittest, pytest", whichever ran first. */
static void add_tool_name(struct buffer *out, const struct tg_report *report)
{
    struct table seen = {0};
    for (int late = 0; late <= 1; late++) {
        for (size_t r = 0; r < report->runs.count; r++) {
            const struct span name = span_of(report->runs.items[r]->runner->name);
            if ((!late && !span_is(name, "unittest")) || table_get(&seen, name) != NOT_FOUND)
                continue;
            buffer_format(out, "%s%s", seen.count ? ", " : "", name.start);
            table_put(&seen, name, 0);
        }
    }
    buffer_add_text(out, report->runs.count ? "" : "testglean");
    table_free(&seen);
}

void ctrf_write(struct writer *writer, const struct tg_report *report)
{
    struct ctrf ctrf = {.writer = writer};
    buffer_add_text(&writer->text, "{\"reportFormat\":\"CTRF\",\"specVersion\":\"0.0.0\",\"generatedBy\":\"testglean\","
                                   "\"results\":{\"tool\":{\"name\":\"");
    add_tool_name(&writer->text, report);
    buffer_add_text(&writer->text, "\"},\"tests\":[");
    for (size_t r = 0; r < report->runs.count; r++) {
        struct junit_suite suite = junit_suite_of(report->runs.items[r], options_fill_unnamed(writer->options));
        struct made_up_case made_up;
        while (suite.taken < suite.case_count)
            add_test(&ctrf, suite.run, junit_suite_next(&suite, &made_up));
        count_unnamed(&ctrf, &suite);
    }
    buffer_add_text(&writer->text, "\n],");
    add_summary(&ctrf, report);
    buffer_format(&writer->text, ",\"extra\":{\"verdict\":\"%s\",\"runs\":[",
                  verdict_word(verdict_of_report(writer->options, report).value));
    add_runs(writer, report);
    buffer_add_text(&writer->text, "\n]}}}\n");
    buffer_free(&ctrf.scratch);
}
