#include "runners/unittest/later_run.h"

#include "runners/unittest/roster.h"

static bool is_named_by_block(const struct evidence *evidence, const struct entry *entry)
{
    for (size_t i = 0; i < evidence->block_count; i++)
        if (strcmp(evidence->blocks[i].test->id, entry->test->id) == 0)
            return true;
    return false;
}

static bool may_be_printing(const struct evidence *evidence, size_t index)
{
    const struct entry *entry = &evidence->entries[index];
    return entry->kind != ENTRY_BARE && entry->fit < FIT_END && entry->bad_fit < FIT_END && !entry->is_retried &&
           !is_named_by_block(evidence, entry);
}

bool evidence_has_captured(const struct evidence *evidence)
{
    for (size_t i = 0; i < evidence->block_count; i++)
        if (evidence->blocks[i].test->extra->output)
            return true;
    return false;
}

/* The run's own report repeats what -b has shown, so a closing that comes before any such block is part of it. */
static bool is_mirrored(const struct progress *progress, const struct closing *closing)
{
    const struct entry *entry = progress->mirror_end ? &progress->evidence->entries[progress->mirror_end - 1] : NULL;
    return entry && !evidence_has_captured(progress->evidence) &&
           (progress->executions > closing->tests ||
            (entry->fit != FIT_WHOLE && !is_named_by_block(progress->evidence, entry)));
}

size_t find_later_run(const struct progress *progress, const struct closing *closing, size_t split_at)
{
    const struct evidence *evidence = progress->evidence;
    const size_t count = evidence->entry_count;
    const size_t executions = progress->executions;
    if (!progress->certain)
        return 0;
    if (is_mirrored(progress, closing))
        return progress->mirror_end;
    const bool may_end_here = executions == closing->tests && entry_has_verdict(&evidence->entries[count - 1]);
    if (!may_end_here && may_be_printing(evidence, count - 1) &&
        (executions != closing->tests + split_at || split_at == count || !split_at))
        return count;
    if (executions <= closing->tests)
        return 0;

    size_t start = count;
    for (size_t wanted = closing->tests; wanted;) {
        const enum entry_kind kind = evidence->entries[--start].kind;
        wanted -= kind == ENTRY_TEST || kind == ENTRY_GLUED;
    }
    while (evidence->entries[start - 1].kind == ENTRY_FIXTURE || evidence->entries[start - 1].kind == ENTRY_BARE)
        start--;
    if (may_be_printing(evidence, start - 1) &&
        !roster_imitations_after(evidence, start - 1, executions - closing->tests))
        return start;
    return split_at;
}
