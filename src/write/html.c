#include "write/html.h"

#include "analysis/causes.h"
#include "analysis/envs.h"
#include "analysis/identity.h"
#include "analysis/select.h"
#include "analysis/verdict.h"
#include "base/table.h"
#include "write/html/page.h"
#include "write/json.h"
#include "write/phrases.h"

#include <stdlib.h>

static const unsigned char style[] = {
#include "write/html/report.css.inc"
};

static const unsigned char body[] = {
#include "write/html/report.html.inc"
};

static const unsigned char data_script[] = {
#include "write/html/report_data.js.inc"
};

static const unsigned char rows_script[] = {
#include "write/html/report_rows.js.inc"
};

static const unsigned char script[] = {
#include "write/html/report.js.inc"
};

static const unsigned char *const scripts[] = {data_script, rows_script, script, NULL};
static const struct page page = {"Test report", style, body, scripts};

/* The members that a test shares with its earlier attempts and with a run's own failure. */
static void add_outcome(struct buffer *out, struct buffer *scratch, const struct tg_test *test)
{
    if (test->extra->exception || test->extra->message)
        page_add_member(out, "reason", phrase_reason(scratch, test));
    if (test->file)
        page_add_member(out, "place", phrase_place(scratch, test->file, test->extra->file_line));
    page_add_member(out, "details", test->extra->details);
    page_add_member(out, "output", test->extra->output);
}

static void add_retries(struct buffer *out, struct buffer *scratch, const struct tg_test *test)
{
    buffer_add_text(out, "\"retries\":[");
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry) {
        buffer_add_byte(out, '{');
        page_add_member(out, "status", status_name(attempt->status));
        add_outcome(out, scratch, attempt);
        page_close(out, "},");
    }
    page_close(out, "],");
}

/* [id (two items), status, seconds, log line, classname, outcome]. To keep large reports small, the classname is 0 when
 * it repeats that of the test before, and the outcome is absent when there is nothing to tell. */
static void add_test(struct writer *writer, struct buffer *scratch, const struct tg_run *run, size_t index)
{
    struct buffer *out = &writer->text;
    const struct tg_test *test = run->tests[index];
    const struct test_extra *extra = test->extra;
    buffer_add_text(out, "\n[");
    page_add_id(out, test->id, index ? run->tests[index - 1]->id : "");
    buffer_add_byte(out, ',');
    buffer_add_count(out, test->status);
    buffer_add_byte(out, ',');
    json_add_seconds(out, test->duration);
    buffer_add_byte(out, ',');
    buffer_add_count(out, test->line);
    buffer_add_byte(out, ',');
    if (index && strcmp(test->classname, run->tests[index - 1]->classname) == 0)
        buffer_add_byte(out, '0');
    else
        page_add_string(out, test->classname);
    const bool known = known_excuses(writer->options, run, test);
    if (extra->exception || extra->message || extra->details || extra->output || extra->retry || extra->description ||
        extra->properties || known) {
        buffer_add_text(out, ",{");
        add_outcome(out, scratch, test);
        page_add_member(out, "description", extra->description);
        page_add_flag(out, "flaky", test_is_flaky(test));
        page_add_flag(out, "known", known);
        page_add_properties(out, (struct property_walk){extra->properties, NULL});
        if (extra->retry)
            add_retries(out, scratch, test);
        page_close(out, "}");
    }
    buffer_add_text(out, "],");
}

static void add_unnamed_group(struct buffer *out, struct unnamed_tests group)
{
    if (!group.count)
        return;
    buffer_add_byte(out, '[');
    page_add_string(out, group.file);
    buffer_format(out, ",%d,%zu],", (int)group.status, group.count);
}

/* [file or null, status, count] for each group. */
static void add_unnamed(struct buffer *out, const struct tg_run *run)
{
    for (size_t i = 0; i < run->unnamed_group_count; i++)
        add_unnamed_group(out, run->unnamed_groups[i]);
    if (run->unnamed_group_count)
        return;
    size_t counts[STATUS_COUNT];
    run_unnamed_statuses(run, counts);
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        add_unnamed_group(out, (struct unnamed_tests){.count = counts[status], .status = status});
}

static void add_failure(struct buffer *out, struct buffer *scratch, const struct tg_test *failure)
{
    if (!failure)
        return;
    buffer_add_text(out, "\"failure\":{");
    add_outcome(out, scratch, failure);
    page_close(out, "},");
}

/* "5 deselected, 1 warning", or NULL if the closing line counts nothing. */
static const char *declared_counts(struct buffer *scratch, const struct tg_run *run)
{
    scratch->length = 0;
    for (size_t i = 0; i < run->declared_count; i++)
        if (run->declared[i].count)
            buffer_format(scratch, "%s%zu %s", scratch->length ? ", " : "", run->declared[i].count,
                          run->declared[i].word);
    return scratch->length ? buffer_text(scratch) : NULL;
}

static void add_run(struct writer *writer, struct buffer *scratch, const struct tg_run *run)
{
    struct buffer *out = &writer->text;
    buffer_format(out, "\n{\"number\":%zu,\"line\":%zu,", run->number, run->line);
    page_add_member(out, "source", phrase_place(scratch, run->source, 0));
    page_add_member(out, "name", run->name);
    page_add_member(out, "runner", run->runner->name);
    page_add_member(out, "note", run->note);
    page_add_member(out, "declared", run->test_count ? NULL : declared_counts(scratch, run));
    page_add_member(out, "env", run->env);
    page_add_member(out, "state", state_name(run->state));
    page_add_member(out, "remark", phrase_remark(scratch, run));
    page_add_member(out, "label", run_label(run));
    page_add_member(out, "verdict", verdict_word(tg_run_verdict(run, writer->options, NULL)));
    page_add_flag(out, "failed", tg_run_failed(run));
    page_add_flag(out, "ignored", run->is_ignored);
    page_add_flag(out, "retried", run->retried);
    page_add_properties(out, (struct property_walk){run->properties, writer->options->properties});
    page_add_stamp(out, "started", run->started);
    add_failure(out, scratch, run->failure);
    buffer_add_text(out, "\"seconds\":");
    json_add_seconds(out, run_seconds(run));
    buffer_add_text(out, ",\"unnamed\":[");
    if (!options_select_tests(writer->options))
        add_unnamed(out, run);
    page_close(out, "],\"tests\":[");
    for (size_t t = 0; t < run->test_count; t++) {
        writer_drain(writer);
        add_test(writer, scratch, run, t);
    }
    page_close(out, "]},");
}

/* For each test that is red somewhere, the places in the report of all its results, so that the page can say in which
 * envs and runs it fails. Pairs of numbers: the place of a further result, and that of the first red one. */
static void add_recurrences(struct writer *writer, struct buffer *key, const struct tg_report *report)
{
    struct table first_red = {0};
    struct arena keys = {0};
    size_t place = 0;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++, place++) {
            if (!test_is_red(run, run->tests[t]))
                continue;
            identity_names(key, run, run->tests[t]);
            char *copy = table_get(&first_red, buffer_span(key)) == NOT_FOUND ? arena_new(&keys, key->length, 1) : NULL;
            if (copy)
                table_put(&first_red, (struct span){memcpy(copy, buffer_span(key).start, key->length), key->length},
                          place);
        }
    }
    buffer_add_text(&writer->text, "\n\"recurrences\":[");
    place = 0;
    for (size_t r = 0; first_red.count && r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++, place++) {
            identity_names(key, run, run->tests[t]);
            const size_t first = table_get(&first_red, buffer_span(key));
            if (first == NOT_FOUND || first == place)
                continue;
            writer_drain(writer);
            buffer_format(&writer->text, "%zu,%zu,", place, first);
        }
    }
    page_close(&writer->text, "],");
    table_free(&first_red);
    arena_free(&keys);
}

/* Each cause names its tests by their places in the whole report. Frees `causes`. */
static void add_causes(struct writer *writer, struct buffer *scratch, const char *key, struct causes causes)
{
    struct buffer *out = &writer->text;
    buffer_format(out, "\n\"%s\":[", key);
    for (size_t i = 0; i < causes.count; i++) {
        writer_drain(writer);
        buffer_add_text(out, "\n{");
        page_add_member(out, "reason", phrase_reason(scratch, causes.items[i].first->test));
        buffer_add_text(out, "\"tests\":[");
        for (const struct cause_member *member = causes.items[i].first; member; member = member->next) {
            buffer_add_count(out, member->order);
            buffer_add_text(out, member->next ? "," : "]},");
        }
    }
    page_close(out, "],");
    causes_free(&causes);
}

static void add_env(struct writer *writer, const char *env, const char *word)
{
    writer_drain(writer);
    buffer_add_byte(&writer->text, '[');
    page_add_string(&writer->text, env);
    buffer_format(&writer->text, ",\"%s\"],", word);
}

/* [env, verdict] for each env that has runs. */
static void add_env_verdicts(struct writer *writer, const struct tg_report *report)
{
    size_t count = 0;
    struct env_totals *envs = envs_totals(report, writer->options, &count);
    buffer_add_text(&writer->text, "\n\"envVerdicts\":[");
    for (size_t i = 0; i < count; i++)
        add_env(writer, envs[i].env, verdict_word(envs[i].verdict.value));
    page_close(&writer->text, "],");
    free(envs);
}

/* [env, outcome] for each that an orchestrator spoke of. */
static void add_env_results(struct writer *writer, const struct tg_report *report)
{
    static const char *const words[] = {
        [ENV_OUTCOME_PASSED] = "passed", [ENV_OUTCOME_SKIPPED] = "skipped", [ENV_OUTCOME_IGNORED] = "ignored"};
    struct selector selector;
    selector_open(&selector, writer->options);
    buffer_add_text(&writer->text, "\n\"envResults\":[");
    for (const struct env_result *result = report->env_results; result; result = result->next)
        if (selector_accepts_env(&selector, result->env))
            add_env(writer, result->env, words[result->outcome]);
    page_close(&writer->text, "],");
    selector_close(&selector);
}

void html_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer *out = &writer->text;
    struct buffer scratch = {0};
    const struct verdict verdict = verdict_of_report(writer->options, report);

    page_begin(writer, &page);
    buffer_add_byte(out, '{');
    page_add_flag(out, "selection", options_select_tests(writer->options));
    page_add_member(out, "verdict", verdict_name(verdict.value));
    page_add_member(out, "reason", phrase_verdict_reason(&scratch, &verdict, writer->options));
    page_add_member(out, "states", phrase_states(&scratch, &verdict.totals));
    add_causes(writer, &scratch, "failures", causes_of_failures(report));
    add_causes(writer, &scratch, "skips", causes_of_skips(report));
    add_recurrences(writer, &scratch, report);
    add_env_verdicts(writer, report);
    add_env_results(writer, report);
    buffer_add_text(out, "\n\"emptyLogs\":[");
    for (const struct empty_log *log = report->empty_logs; log; log = log->next) {
        writer_drain(writer);
        buffer_add_byte(out, '{');
        page_add_member(out, "source", phrase_place(&scratch, log->source, 0));
        page_add_member(out, "remark", log->failure ? phrase_empty_log(&scratch, log) : NULL);
        page_add_properties(out, (struct property_walk){log->properties, writer->options->properties});
        add_failure(out, &scratch, log->failure);
        page_close(out, "},");
    }
    page_close(out, "],\n\"runs\":[");
    for (size_t r = 0; r < report->runs.count; r++) {
        writer_drain(writer);
        add_run(writer, &scratch, report->runs.items[r]);
    }
    page_close(out, "]}");
    page_end(writer, &page);
    buffer_free(&scratch);
}
