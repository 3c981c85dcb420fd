#include "write/phrases.h"

#include "analysis/cause_text.h"

enum { MOST_HEADLINE_REASON_BYTES = 160 };

static const enum tg_status listed_statuses[STATUS_COUNT] = {TG_FAILED, TG_ERRORED, TG_XPASSED,
                                                             TG_PASSED, TG_SKIPPED, TG_XFAILED};

bool is_selection(const tg_options *options)
{
    return options_select_tests(options);
}

size_t rows_allowed(const tg_options *options, size_t most)
{
    return is_selection(options) ? SIZE_MAX : most;
}

enum test_list list_of(const tg_options *options, const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_red(run, test))
        return known_excuses(options, run, test) ? LIST_KNOWN : LIST_FAILING;
    if (test_is_ignored(run, test))
        return LIST_IGNORED;
    return test_is_flaky(test) ? LIST_FLAKY : LIST_OTHER;
}

const char *verdict_name(enum tg_verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {"Passed", "Failed", "Empty", "Failed", "Unknown"};
    return names[verdict];
}

enum tint verdict_tint(enum tg_verdict verdict)
{
    if (verdict == TG_VERDICT_FAILED || verdict == TG_VERDICT_UNREADABLE)
        return TINT_RED;
    return verdict == TG_VERDICT_PASSED ? TINT_GREEN : TINT_YELLOW;
}

void phrase_add_cut(struct buffer *out, struct span text, size_t most)
{
    buffer_add(out, span_head_utf8(text, most));
    buffer_add_text(out, text.length > most ? "\u2026" : "");
}

static void add_seconds(struct buffer *out, double seconds)
{
    if (seconds < 59.995) {
        buffer_add_decimal(out, seconds, 2, 2);
        buffer_add_byte(out, 's');
        return;
    }
    const unsigned long whole = seconds < 1e9 ? ((unsigned long)(seconds * 2) + 1) / 2 : 1000000000;
    if (whole < 3600)
        buffer_format(out, "%lum %02lus", whole / 60, whole % 60);
    else
        buffer_format(out, "%luh %02lum", whole / 3600, whole / 60 % 60);
}

/* Without the known and the ignored failures, which are counted apart. */
static size_t shown_count(const struct totals *totals, enum tg_status status, const tg_options *options)
{
    return (is_selection(options) ? totals->statuses[status] : totals_with_status(totals, status)) -
           totals->accepted[status];
}

static void add_accepted(struct buffer *out, size_t count, const char *kind)
{
    if (count)
        buffer_format(out, "%s%zu %s failure%s", out->length ? ", " : "", count, kind, plural(count));
}

const char *phrase_verdict_reason(struct buffer *scratch, const struct verdict *verdict, const tg_options *options)
{
    const struct totals *totals = &verdict->totals;
    const char *reason = verdict->reason;
    if (verdict->value == TG_VERDICT_FAILED) {
        if (shown_count(totals, TG_FAILED, options) || shown_count(totals, TG_ERRORED, options))
            return NULL;
        if (totals->red > totals->excused)
            reason = "an unexpected success counts as a failure";
        else if (!reason)
            reason = "a test outside the selection failed";
    }
    if (!reason)
        return NULL;
    scratch->length = 0;
    if (verdict->log) {
        phrase_place(scratch, verdict->log, 0);
        buffer_add_text(scratch, ": ");
    }
    phrase_add_cut(scratch, span_of(reason), MOST_HEADLINE_REASON_BYTES);
    return buffer_text(scratch);
}

const char *phrase_findings(struct buffer *scratch, const struct verdict *verdict, const tg_options *options)
{
    if (!phrase_verdict_reason(scratch, verdict, options))
        return phrase_totals(scratch, &verdict->totals, options);
    struct buffer totals = {0};
    buffer_format(scratch, "; %s", phrase_totals(&totals, &verdict->totals, options));
    buffer_free(&totals);
    return buffer_text(scratch);
}

const char *phrase_headline(struct buffer *scratch, const struct verdict *verdict, const tg_options *options)
{
    struct buffer findings = {0};
    scratch->length = 0;
    buffer_format(scratch, "%s: %s", verdict_name(verdict->value), phrase_findings(&findings, verdict, options));
    buffer_free(&findings);
    return buffer_text(scratch);
}

const char *phrase_totals(struct buffer *scratch, const struct totals *totals, const tg_options *options)
{
    scratch->length = 0;
    for (size_t i = 0; i < STATUS_COUNT; i++) {
        const enum tg_status status = listed_statuses[i];
        const size_t count = shown_count(totals, status, options);
        if (status == TG_XPASSED) {
            add_accepted(scratch, totals->excused, "known");
            add_accepted(scratch, totals->ignored, "ignored");
        }
        if (!count)
            continue;
        buffer_format(scratch, "%s%zu %s%s", scratch->length ? ", " : "", count, status_name(status),
                      status == TG_ERRORED ? plural(count) : "");
        if (status == TG_PASSED && totals->flaky)
            buffer_format(scratch, " (%zu flaky)", totals->flaky);
    }
    if (!scratch->length)
        buffer_add_text(scratch, "no tests");
    if (is_selection(options)) {
        buffer_add_text(scratch, " in the selection");
    } else if (totals->duration > 0) {
        buffer_add_text(scratch, " in ");
        add_seconds(scratch, totals->duration);
    }
    return buffer_text(scratch);
}

const char *phrase_states(struct buffer *scratch, const struct totals *totals)
{
    if (!totals->runs)
        return "no test run found";
    scratch->length = 0;
    buffer_format(scratch, "%zu run%s", totals->runs, plural(totals->runs));
    const char *separator = ": ";
    for (enum tg_state state = TG_VERIFIED; state <= TG_UNVERIFIED; state++) {
        if (totals->states[state] == totals->runs) {
            buffer_format(scratch, ", %s%s", totals->runs > 1 ? "all " : "", state_name(state));
        } else if (totals->states[state]) {
            buffer_format(scratch, "%s%zu %s", separator, totals->states[state], state_name(state));
            separator = ", ";
        }
    }
    return buffer_text(scratch);
}

const char *phrase_reason(struct buffer *scratch, const struct tg_test *test)
{
    buffer_set(scratch, span_of(test->extra->exception));
    if (scratch->length && test->extra->message && *test->extra->message)
        buffer_add_text(scratch, ": ");
    buffer_add_text(scratch, test->extra->message);
    if (scratch->length)
        return buffer_text(scratch);
    return test->status == TG_XPASSED ? "unexpected success" : "no reason in the log";
}

const char *phrase_root_reason(struct buffer *scratch, const struct tg_test *test)
{
    buffer_set(scratch, cause_behind_import(test));
    return scratch->length ? buffer_text(scratch) : phrase_reason(scratch, test);
}

const char *phrase_outcome(struct buffer *scratch, const struct tg_test *test)
{
    if (!test_is_flaky(test))
        return status_name(test->status);
    scratch->length = 0;
    buffer_format(scratch, "%zu tries", test_retry_count(test) + 1);
    return buffer_text(scratch);
}

const char *phrase_place(struct buffer *scratch, const char *file, size_t line)
{
    buffer_set(scratch, span_of(strcmp(file, "-") == 0 ? "stdin" : file));
    if (line)
        buffer_format(scratch, ":%zu", line);
    return buffer_text(scratch);
}

const char *phrase_log_line(struct buffer *scratch, const char *source, size_t line)
{
    return phrase_place(scratch, has_log_place(source, line) ? source : "", line);
}

const char *phrase_run(struct buffer *scratch, const struct tg_run *run)
{
    scratch->length = 0;
    buffer_format(scratch, "run %zu (%s%s%s)", run->number, run->name ? run->name : run->runner->name,
                  run->env ? " in " : "", run->env ? run->env : "");
    return buffer_text(scratch);
}

const char *phrase_seconds(struct buffer *scratch, double seconds)
{
    scratch->length = 0;
    add_seconds(scratch, seconds);
    return buffer_text(scratch);
}

const char *phrase_empty_log(struct buffer *scratch, const struct empty_log *log)
{
    struct buffer reason = {0};
    scratch->length = 0;
    buffer_format(scratch, "%s: %s", verdict_of_empty_log(log).reason, phrase_reason(&reason, log->failure));
    buffer_free(&reason);
    return buffer_text(scratch);
}

const char *run_label(const struct tg_run *run)
{
    if (run->is_ignored)
        return "ignored";
    if (run->state != TG_INCOMPLETE && (run->failure || (run->state == TG_VERIFIED && run_hidden_failure(run))))
        return "failed";
    return run->state == TG_VERIFIED && run->doubt ? "unknown" : state_name(run->state);
}

const char *run_remark(const struct tg_run *run)
{
    const char *const hidden = run_hidden_failure(run);
    if (hidden || run->doubt)
        return hidden ? hidden : run->doubt;
    if (run->state == TG_VERIFIED && !run->failure)
        return NULL;
    return run->note ? run->note : "no closing counts confirm what was found";
}

const char *phrase_remark(struct buffer *scratch, const struct tg_run *run)
{
    const char *const remark = run_remark(run);
    const struct test_extra *failure = run->failure ? run->failure->extra : NULL;
    if (!failure || !failure->exception || strstr(remark, failure->exception))
        return remark;
    const char *const reason = phrase_reason(scratch, run->failure);
    if (!strstr(reason, remark))
        buffer_format(scratch, " (%s)", remark);
    return buffer_text(scratch);
}

const char *phrase_log_place(struct buffer *scratch, const struct tg_run *run, const struct tg_test *test)
{
    phrase_log_line(scratch, run->source, test->line);
    if (run->env)
        buffer_format(scratch, "%sin %s", scratch->length ? " " : "", run->env);
    return buffer_text(scratch);
}
