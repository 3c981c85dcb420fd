#include "write/triage_rows.h"

#include "analysis/cause_text.h"
#include "base/memory.h"
#include "write/phrases.h"

enum { MOST_UNMET = 5, MOST_SOURCES = 10, MOST_SHARED_CAUSES = 10, MOST_REMARK_BYTES = 400 };

struct row_maker {
    const struct tg_triage *triage;
    struct triage_row row;
    struct buffer scratch;
    triage_row_fn *receiver;
    void *user;
};

static void hand_over(struct row_maker *maker)
{
    struct triage_row *row = &maker->row;
    struct buffer *const texts[] = {&row->label, &row->name, &row->figures, &row->remarks};
    maker->receiver(maker->user, row);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        texts[i]->length = 0;
}

static void free_maker(struct row_maker *maker)
{
    buffer_free(&maker->row.label);
    buffer_free(&maker->row.name);
    buffer_free(&maker->row.figures);
    buffer_free(&maker->row.remarks);
    buffer_free(&maker->scratch);
}

static void add_remark(struct row_maker *maker, const char *text)
{
    phrase_add_cut(&maker->row.remarks, span_of(text), MOST_REMARK_BYTES);
    buffer_add_byte(&maker->row.remarks, '\n');
}

/* Either is left out if the other says it all. */
static void add_cause_and_note(struct row_maker *maker, const char *cause, const char *note)
{
    const bool shows_cause = cause && !(note && strstr(cause_of_note(&maker->scratch, note), cause));
    if (shows_cause)
        add_remark(maker, cause);
    if (note && !(shows_cause && strstr(cause, note)))
        add_remark(maker, note);
}

static void set_verdict(struct row_maker *maker, enum tg_verdict verdict, const struct totals *totals)
{
    const bool is_verified = totals->states[TG_VERIFIED] == totals->runs;
    maker->row.tint = verdict_tint(verdict);
    buffer_set(&maker->row.label, span_of(verdict_word(verdict)));
    buffer_add_text(&maker->row.figures, totals->runs
                                             ? phrase_totals(&maker->scratch, totals, options_or_defaults(NULL))
                                             : "no test run found");
    if (verdict == TG_VERDICT_UNREADABLE && !totals->tests && !totals->unnamed)
        maker->row.figures.length = 0;
    else if (!is_verified)
        buffer_format(&maker->row.figures, "; %s", state_name(triage_worst_state(totals)));
}

static void add_unmet(struct row_maker *maker, const struct log_row *log, const struct unmet_test *tests, size_t count)
{
    const bool are_missing = tests == log->grade.missing;
    struct buffer *out = &maker->row.remarks;
    for (size_t i = 0; i < count && i < MOST_UNMET; i++) {
        buffer_format(out, "%s%s: ", are_missing ? "missing" : status_name(tests[i].status),
                      tests[i].is_unverified ? " in a run that is not verified" : "");
        phrase_add_cut(out, span_of(tests[i].name), MOST_REMARK_BYTES);
        if (tests[i].line)
            buffer_format(out, " (line %zu)", tests[i].line);
        buffer_add_byte(out, '\n');
    }
    if (count > MOST_UNMET)
        buffer_format(out, "and %zu more %s\n", count - MOST_UNMET, are_missing ? "missing" : "that did not pass");
}

static void add_log(struct row_maker *maker, const struct log_row *log)
{
    const struct grade *grade = &log->grade;
    if (log->source) {
        buffer_add_text(&maker->row.name, phrase_place(&maker->scratch, log->source, 0));
        set_verdict(maker, log->verdict, &log->totals);
    }
    if (grade->instance) {
        buffer_add_text(&maker->row.name, log->source ? NULL : grade->instance->id);
        maker->row.tint = grade->met ? TINT_GREEN : TINT_RED;
        buffer_set(&maker->row.label, span_of(grade->met ? "met" : "not met"));
    }
    if (!grade->met)
        add_cause_and_note(maker, log->cause, log->note);
    add_unmet(maker, log, grade->not_passed, grade->not_passed_count);
    if (log->totals.runs)
        add_unmet(maker, log, grade->missing, grade->missing_count);
    hand_over(maker);
}

static void add_run(struct row_maker *maker, const struct run_row *row)
{
    buffer_format(&maker->row.name, "%s, ", phrase_place(&maker->scratch, row->run.source, row->run.line));
    buffer_add_text(&maker->row.name, phrase_run(&maker->scratch, &row->run));
    set_verdict(maker, row->verdict, &row->totals);
    add_cause_and_note(maker, row->cause, row->run.note);
    hand_over(maker);
}

static void add_name(struct row_maker *maker, const struct name_row *row)
{
    const bool is_met = name_row_is_met(&maker->triage->names, row);
    maker->row.tint = is_met ? TINT_GREEN : TINT_RED;
    buffer_add_text(&maker->row.label, is_met ? "met" : "not met");
    buffer_add_text(&maker->row.name, row->name);
    buffer_add_text(&maker->row.figures, status_name(row->status));
    hand_over(maker);
}

void triage_rows_of_results(const struct tg_triage *triage, triage_row_fn *receiver, void *user)
{
    struct row_maker maker = {.triage = triage, .receiver = receiver, .user = user};
    const tg_options *options = triage->options;
    for (int passed = 0; passed <= 1; passed++) {
        for (const struct run_row *row = triage->runs; row; row = row->next)
            if ((row->verdict == TG_VERDICT_PASSED) == passed)
                add_run(&maker, row);
        for (size_t i = 0; i < triage->names.count; i++)
            if (name_row_is_met(&triage->names, &triage->names.items[i]) == passed)
                add_name(&maker, &triage->names.items[i]);
        for (const struct log_row *log = triage->logs; triage_row_kind(triage) == ROW_LOG && log; log = log->next) {
            const bool is_listed = options->by == ROW_LOG || (log->grade.instance && !passed);
            if (is_listed && (log->grade.instance ? log->grade.met : log->verdict == TG_VERDICT_PASSED) == passed)
                add_log(&maker, log);
        }
    }
    free_maker(&maker);
}

/* `index` counts from 0 up to `count`. */
static void add_source(struct row_maker *maker, const char *source, size_t index, size_t count)
{
    if (index < MOST_SOURCES)
        buffer_format(&maker->row.figures, "%s%s", index ? ", " : "", phrase_place(&maker->scratch, source, 0));
    else if (index == MOST_SOURCES)
        buffer_format(&maker->row.figures, " and %zu more", count - MOST_SOURCES);
}

static void add_cause(struct row_maker *maker, const struct cause_count *cause)
{
    struct triage_row *row = &maker->row;
    row->tint = TINT_RED;
    /* The message of this commonest of causes says all that its type does. */
    struct span text = span_of(cause->cause ? cause->cause : "no reason in the log");
    span_skip(&text, "ModuleNotFoundError: ");
    buffer_add(&row->name, text);
    if (maker->triage->log_count == 1) {
        const size_t count = cause->tests ? cause->tests : cause->runs;
        buffer_format(&row->label, "%zu %s%s", count, cause->tests ? "test" : "run", plural(count));
    } else {
        buffer_format(&row->label, "%zu log%s", cause->source_count, plural(cause->source_count));
        size_t index = 0;
        for (const struct cause_source *source = cause->sources; source; source = source->next)
            add_source(maker, source->source, index++, cause->source_count);
        if (cause->tests > cause->source_count)
            buffer_format(&row->figures, " (%zu tests)", cause->tests);
    }
    hand_over(maker);
}

/* One that ends in failure stands under its cause. */
static bool has_nothing(const struct log_row *log)
{
    return log->source && !log->totals.runs && log->verdict == TG_VERDICT_EMPTY;
}

static void add_logs_without_runs(struct row_maker *maker)
{
    size_t count = 0;
    for (const struct log_row *log = maker->triage->logs; log; log = log->next)
        count += has_nothing(log);
    size_t index = 0;
    for (const struct log_row *log = maker->triage->logs; log; log = log->next)
        if (has_nothing(log))
            add_source(maker, log->source, index++, count);
    if (!count)
        return;
    maker->row.tint = TINT_YELLOW;
    buffer_format(&maker->row.label, "%zu log%s", count, plural(count));
    buffer_add_text(&maker->row.name, "no test run found");
    hand_over(maker);
}

void triage_rows_of_causes(const struct tg_triage *triage, triage_row_fn *receiver, void *user)
{
    struct row_maker maker = {.triage = triage, .receiver = receiver, .user = user};
    const enum row_kind by = triage->options->by;
    for (size_t i = 0; i < triage->causes.count; i++)
        if (by == ROW_CAUSE || (by == ROW_LOG && i < MOST_SHARED_CAUSES && triage->causes.items[i].source_count > 1))
            add_cause(&maker, &triage->causes.items[i]);
    if (by == ROW_CAUSE)
        add_logs_without_runs(&maker);
    free_maker(&maker);
}

const char *triage_phrase_logs(struct buffer *scratch, const struct tg_triage *triage)
{
    static const enum tg_verdict listed[VERDICT_COUNT] = {TG_VERDICT_FAILED, TG_VERDICT_UNREADABLE, TG_VERDICT_UNKNOWN,
                                                          TG_VERDICT_EMPTY, TG_VERDICT_PASSED};
    scratch->length = 0;
    buffer_format(scratch, "%zu log%s", triage->log_count, plural(triage->log_count));
    const char *separator = ": ";
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        if (!triage->verdicts[listed[i]])
            continue;
        buffer_format(scratch, "%s%zu %s", separator, triage->verdicts[listed[i]], verdict_word(listed[i]));
        separator = ", ";
    }
    return buffer_text(scratch);
}

/* A triage sees its reports before any selection, so its totals are always those of whole runs. */
const char *triage_phrase_outcome(struct buffer *scratch, const struct tg_triage *triage)
{
    if (!triage->options->expected)
        return phrase_headline(scratch, &triage->whole, options_or_defaults(NULL));
    scratch->length = 0;
    buffer_format(scratch, "%zu of %zu resolved", triage->resolved, triage->graded);
    return buffer_text(scratch);
}
