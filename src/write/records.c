#include "write/records.h"

#include "analysis/cause_text.h"
#include "base/stamp.h"
#include "model/properties.h"
#include "write/jsonl.h"

static void add_declared(struct fields *fields, const struct tg_run *run)
{
    if (!run->declared) {
        fields_add_text(fields, "declared", NULL);
        return;
    }
    fields_add_key(fields, "declared");
    buffer_add_byte(fields->out, '{');
    for (size_t i = 0; i < run->declared_count; i++) {
        buffer_add_text(fields->out, i ? "," : "");
        json_add_text(fields->out, run->declared[i].word);
        buffer_add_byte(fields->out, ':');
        buffer_add_count(fields->out, run->declared[i].count);
    }
    buffer_add_byte(fields->out, '}');
}

/* The keys that a test shares with its earlier attempts and with a run's failure. */
static void add_outcome(struct fields *fields, const struct tg_test *test)
{
    static const char *const sources[] = {[DURATION_RUNNER] = "runner", [DURATION_CLOCK] = "clock"};
    fields_add_text(fields, "status", status_name(test->status));
    fields_add_seconds(fields, "duration", test->duration);
    fields_add_text(fields, "duration_source", sources[test->duration_source]);
    fields_add_text(fields, "exception", test->extra->exception);
    fields_add_text(fields, "message", test->extra->message);
    fields_add_text(fields, "details", test->extra->details);
    fields_add_text(fields, "output", test->extra->output);
    fields_add_text(fields, "file", test->file);
    fields_add_line(fields, "file_line", test->extra->file_line);
    fields_add_line(fields, "line", test->line);
}

static void add_failure(struct fields *fields, const struct tg_test *failure)
{
    if (!failure) {
        fields_add_text(fields, "failure", NULL);
        return;
    }
    fields_add_key(fields, "failure");
    struct fields inner = fields_as_json(fields->out);
    fields_add_text(&inner, "name", failure->name);
    add_outcome(&inner, failure);
    fields_end(&inner);
}

static void add_unnamed_groups(struct fields *fields, const struct tg_run *run)
{
    fields_add_key(fields, "unnamed_groups");
    buffer_add_byte(fields->out, '[');
    for (size_t i = 0; i < run->unnamed_group_count; i++) {
        buffer_add_text(fields->out, i ? "," : "");
        struct fields inner = fields_as_json(fields->out);
        fields_add_text(&inner, "file", run->unnamed_groups[i].file);
        fields_add_text(&inner, "status", status_name(run->unnamed_groups[i].status));
        fields_add_count(&inner, "count", run->unnamed_groups[i].count);
        fields_end(&inner);
    }
    buffer_add_byte(fields->out, ']');
}

/* Of a key that was given twice, an object can hold only the last value. */
static void add_properties(struct fields *fields, const struct property *stored, const struct property *given)
{
    fields_add_key(fields, "properties");
    buffer_add_byte(fields->out, '{');
    const char *separator = "";
    struct property_walk walk = {stored, given};
    for (const struct property *property; (property = properties_next(&walk));) {
        if (properties_find(walk.given, property->key))
            continue;
        buffer_add_text(fields->out, separator);
        json_add_text(fields->out, property->key);
        buffer_add_byte(fields->out, ':');
        json_add_text(fields->out, property->value);
        separator = ",";
    }
    buffer_add_byte(fields->out, '}');
}

void record_add_run(struct fields *fields, const struct tg_run *run, enum tg_verdict verdict, const tg_options *options)
{
    struct buffer started = {0};
    if (run->started >= 0)
        stamp_add(&started, run->started);
    fields_add_text(fields, "type", "run");
    fields_add_count(fields, "format", JSONL_FORMAT);
    fields_add_text(fields, "source", run->source);
    fields_add_count(fields, "run", run->number);
    fields_add_text(fields, "runner", run->runner->name);
    fields_add_text(fields, "name", run->name);
    fields_add_line(fields, "line", run->line);
    fields_add_text(fields, "state", state_name(run->state));
    fields_add_text(fields, "started", started.length ? buffer_text(&started) : NULL);
    fields_add_seconds(fields, "duration", run->duration);
    add_declared(fields, run);
    fields_add_count(fields, "unnamed", run->unnamed);
    fields_add_flag(fields, "declared_failure", run->declared_failure);
    fields_add_text(fields, "note", run->note);
    fields_add_count(fields, "records", run->test_count);
    fields_add_text(fields, "env", run->env);
    add_failure(fields, run->failure);
    add_unnamed_groups(fields, run);
    fields_add_flag(fields, "stopped_early", run->stopped_early);
    fields_add_text(fields, "verdict", verdict_word(verdict));
    fields_add_text(fields, "doubt", run->doubt);
    fields_add_flag(fields, "retry", run->is_retry);
    fields_add_count(fields, "retried", run->retried);
    fields_add_flag(fields, "ignored", run->is_ignored);
    fields_add_text(fields, "directory", run->directory);
    add_properties(fields, run->properties, options->properties);
    buffer_free(&started);
}

void record_add_empty_log(struct fields *fields, const struct empty_log *log, const tg_options *options)
{
    fields_add_text(fields, "type", "empty_log");
    fields_add_count(fields, "format", JSONL_FORMAT);
    fields_add_text(fields, "source", log->source);
    add_failure(fields, log->failure);
    add_properties(fields, log->properties, options->properties);
}

void record_add_test(struct fields *fields, const struct tg_run *run, const struct tg_test *test,
                     struct buffer *scratch)
{
    fields_add_text(fields, "type", "test");
    fields_add_text(fields, "source", run->source);
    fields_add_count(fields, "run", run->number);
    fields_add_text(fields, "id", test->id);
    fields_add_text(fields, "classname", test->classname);
    fields_add_text(fields, "name", test->name);
    add_outcome(fields, test);
    fields_add_key(fields, "retries");
    buffer_add_byte(fields->out, '[');
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry) {
        struct fields inner = fields_as_json(fields->out);
        add_outcome(&inner, attempt);
        fields_end(&inner);
        buffer_add_text(fields->out, attempt->extra->retry ? "," : "");
    }
    buffer_add_byte(fields->out, ']');
    fields_add_text(fields, "env", run->env);
    fields_add_text(fields, "description", test->extra->description);
    fields_add_text(fields, "cause", cause_of_test(scratch, run, test));
    fields_add_flag(fields, "red", test_is_red(run, test));
    if (test->extra->properties)
        add_properties(fields, NULL, test->extra->properties);
    else
        fields_add_text(fields, "properties", NULL);
}

static void add_counts(struct fields *fields, const struct totals *totals, const char *cause)
{
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        fields_add_count(fields, status_name(status), totals_with_status(totals, status));
    fields_add_count(fields, "excused", totals->excused);
    fields_add_text(fields, "cause", cause);
}

static void add_run_row(struct fields *fields, const struct run_row *row, const tg_options *options)
{
    record_add_run(fields, &row->run, row->verdict, options);
    add_counts(fields, &row->totals, row->cause);
}

static void add_unmet(struct fields *fields, const char *key, const struct unmet_test *tests, size_t count)
{
    fields_add_key(fields, key);
    buffer_add_byte(fields->out, '[');
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(fields->out, i ? "," : "");
        json_add_text(fields->out, tests[i].name);
    }
    buffer_add_byte(fields->out, ']');
}

static void add_count_if_graded(struct fields *fields, const struct grade *grade, const char *key, size_t count)
{
    if (grade->instance)
        fields_add_count(fields, key, count);
    else
        fields_add_text(fields, key, NULL);
}

static void add_log_row(struct fields *fields, const struct log_row *log)
{
    const struct grade *grade = &log->grade;
    fields_add_text(fields, "type", "log");
    fields_add_text(fields, "source", log->source);
    fields_add_text(fields, "verdict", verdict_word(log->verdict));
    fields_add_count(fields, "runs", log->totals.runs);
    fields_add_text(fields, "state", log->totals.runs ? state_name(triage_worst_state(&log->totals)) : NULL);
    add_counts(fields, &log->totals, log->cause);
    fields_add_count(fields, "unnamed", log->totals.unnamed);
    fields_add_text(fields, "note", log->note);
    fields_add_text(fields, "instance_id", grade->instance ? grade->instance->id : NULL);
    if (grade->instance) {
        fields_add_flag(fields, "met", grade->met);
        add_unmet(fields, "missing", grade->missing, grade->missing_count);
        add_unmet(fields, "not_passed", grade->not_passed, grade->not_passed_count);
    } else {
        fields_add_text(fields, "met", NULL);
        fields_add_text(fields, "missing", NULL);
        fields_add_text(fields, "not_passed", NULL);
    }
    add_count_if_graded(fields, grade, "fail_to_pass_passed", grade->fail_to_pass.passed);
    add_count_if_graded(fields, grade, "fail_to_pass_listed", grade->fail_to_pass.listed);
    add_count_if_graded(fields, grade, "pass_to_pass_passed", grade->pass_to_pass.passed);
    add_count_if_graded(fields, grade, "pass_to_pass_listed", grade->pass_to_pass.listed);
}

static void add_name_row(struct fields *fields, const struct name_rows *names, const struct name_row *row)
{
    fields_add_text(fields, "type", "name");
    fields_add_text(fields, "name", row->name);
    fields_add_flag(fields, "is_id", row->is_id);
    fields_add_text(fields, "status", status_name(row->status));
    fields_add_flag(fields, "red", row->proof == PROOF_NOT_PASSED);
    fields_add_flag(fields, "met", name_row_is_met(names, row));
}

static void add_cause_row(struct fields *fields, const struct cause_count *cause)
{
    fields_add_text(fields, "type", "cause");
    fields_add_text(fields, "cause", cause->cause);
    fields_add_count(fields, "tests", cause->tests);
    fields_add_count(fields, "runs", cause->runs);
    fields_add_key(fields, "sources");
    buffer_add_byte(fields->out, '[');
    for (const struct cause_source *source = cause->sources; source; source = source->next) {
        json_add_text(fields->out, source->source);
        buffer_add_text(fields->out, source->next ? "," : "");
    }
    buffer_add_byte(fields->out, ']');
}

void records_of_triage(struct rows *rows, const struct tg_triage *triage)
{
    const enum row_kind kind = triage_row_kind(triage);
    for (const struct run_row *row = triage->runs; kind == ROW_RUN && row; row = row->next) {
        struct fields fields = rows_start(rows);
        add_run_row(&fields, row, triage->options);
        rows_end(rows, &fields);
    }
    for (const struct log_row *log = triage->logs; kind == ROW_LOG && log; log = log->next) {
        struct fields fields = rows_start(rows);
        add_log_row(&fields, log);
        rows_end(rows, &fields);
    }
    for (size_t i = 0; i < triage->names.count; i++) {
        struct fields fields = rows_start(rows);
        add_name_row(&fields, &triage->names, &triage->names.items[i]);
        rows_end(rows, &fields);
    }
    for (size_t i = 0; kind == ROW_CAUSE && i < triage->causes.count; i++) {
        struct fields fields = rows_start(rows);
        add_cause_row(&fields, &triage->causes.items[i]);
        rows_end(rows, &fields);
    }
}
