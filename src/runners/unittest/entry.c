#include "runners/unittest/entry.h"

static const char *reason_of(const struct verdict *verdict, struct gleaning *gleaning, struct arena *arena)
{
    gleaning->scratch.length = 0;
    verdict_add_reason(&gleaning->scratch, verdict);
    const struct span reason = span_trim(buffer_span(&gleaning->scratch));
    return arena_text_or_null(arena, span_head_utf8(reason, gleaning->reading->options->max_output));
}

static void add_bad(struct entry *entry, const struct verdict *verdict)
{
    if (verdict->fit < entry->bad_fit)
        return;
    if (verdict->fit > entry->bad_fit)
        entry->fail_lines = entry->error_lines = 0;
    entry->bad_fit = verdict->fit;
    entry->fail_lines += verdict->status == TG_FAILED;
    entry->error_lines += verdict->status == TG_ERRORED;
}

/* Before 3.11 a skipped class prints a verdict without a name. Later versions do so only after the two verdicts that
 * leave the runner unaware that it has ended the line. */
static bool may_be_nameless(const struct entry *entry)
{
    if (!entry->repeats_name)
        return (entry->fit >= FIT_END && !entry->ok_is_a_word) || entry->bad_fit == FIT_WHOLE;
    return entry->fit >= FIT_END && (entry->test->status == TG_XFAILED || entry->test->status == TG_XPASSED);
}

void entry_add_verdict(struct entry *entry, const struct verdict *verdict, struct gleaning *gleaning,
                       struct arena *arena)
{
    /* Fixtures print "ok" and words end in it by chance; not so with "expected failure". */
    const bool is_distinct = verdict->status != TG_PASSED || verdict->has_duration;
    if (verdict->fit == FIT_WHOLE) {
        entry->verdicts++;
        entry->last_verdict = verdict->status;
    }
    if (verdict->has_duration) {
        entry->test->duration = verdict->duration;
        entry->test->duration_source = DURATION_RUNNER;
    }
    if (status_is_bad(verdict->status)) {
        add_bad(entry, verdict);
    } else if (verdict->status == TG_SKIPPED && !verdict->has_duration && may_be_nameless(entry)) {
        if (!entry->later_skips++)
            entry->later_reason = reason_of(verdict, gleaning, arena);
    } else if (!is_distinct && entry->fit >= FIT_END && entry->test->status != TG_PASSED) {
        entry->has_later_ok |= verdict->fit == FIT_WHOLE;
    } else if (verdict->fit >= entry->fit || is_distinct) {
        entry->fit = verdict->fit;
        entry->ok_is_a_word = verdict->status == TG_PASSED && span_last(verdict->before) == ' ';
        entry->test->status = verdict->status;
        entry->skips = (entry->has_subtests ? entry->skips : 0) + (verdict->status == TG_SKIPPED);
        entry->later_skips = 0;
        test_edit(NULL, entry->test)->message = verdict->reason.length ? reason_of(verdict, gleaning, arena) : NULL;
    }
}

void entry_add_subtest_verdict(struct entry *entry, const struct verdict *verdict, struct gleaning *gleaning)
{
    /* The test was still running, so what passed for its verdict was output. */
    if (!entry->has_subtests)
        *entry = (struct entry){.test = entry->test, .kind = entry->kind, .repeats_name = true, .has_subtests = true};
    entry->verdicts++;
    entry->last_verdict = verdict->status;
    if (status_is_bad(verdict->status)) {
        add_bad(entry, verdict);
    } else if (verdict->status == TG_SKIPPED) {
        entry->fit = FIT_WHOLE;
        entry->test->status = TG_SKIPPED;
        if (!entry->skips++)
            test_edit(NULL, entry->test)->message = reason_of(verdict, gleaning, gleaning->arena);
    }
}

void entry_doubt_verdict(struct entry *entry)
{
    entry->verdicts = 0;
    entry->fit = entry->fit == FIT_NONE ? FIT_NONE : FIT_START;
    entry->bad_fit = entry->bad_fit == FIT_NONE ? FIT_NONE : FIT_START;
}

void entry_claim_later_verdicts(struct entry *entry)
{
    if (!entry->later_skips || entry->repeats_name)
        return;
    if (entry->test->status != TG_SKIPPED)
        test_edit(NULL, entry->test)->message = entry->later_reason;
    entry->skips += entry->later_skips;
    entry->later_skips = 0;
    entry->fit = FIT_WHOLE;
    entry->test->status = TG_SKIPPED;
}
