#include "runners/unittest/roster.h"

#include "base/table.h"
#include "runners/unittest/description.h"
#include "runners/unittest/entry.h"

enum { MOST_IMITATIONS = 16 };

struct census {
    size_t tests;
    size_t glued;
    size_t repeats;
};

static struct census census_of(const struct evidence *evidence)
{
    struct census census = {0};
    for (size_t i = 0; i < evidence->entry_count; i++) {
        const enum entry_kind kind = evidence->entries[i].kind;
        census.tests += kind == ENTRY_TEST;
        census.glued += kind == ENTRY_GLUED;
        census.repeats += kind == ENTRY_REPEAT;
    }
    return census;
}

static bool is_next_of_class(const struct entry *entry, const struct entry *later)
{
    return entry_has_verdict(entry) && span_equal(test_owner(entry->test), test_owner(later->test));
}

size_t roster_imitations_after(const struct evidence *evidence, size_t index, size_t most)
{
    const struct entry *entry = &evidence->entries[index];
    if (entry_has_whole_verdict(entry) || entry->kind == ENTRY_GONE)
        return 0;
    for (size_t count = 1; count <= most && count <= MOST_IMITATIONS && index + count < evidence->entry_count; count++)
        if (entry[count].verdicts > 1 && !entry[count].has_subtests)
            return is_next_of_class(entry, &entry[count]) ? 0 : count;
    return 0;
}

/* Gives `entry` the last verdict of `other`, which turned out to be no test. */
static void inherit_verdict(struct entry *entry, const struct entry *other)
{
    const enum tg_status status = other->verdicts ? other->last_verdict : other->test->status;
    if (!entry_has_verdict(other))
        return;
    if (status_is_bad(status) || other->fit == FIT_NONE) {
        entry->bad_fit = entry->bad_fit == FIT_NONE ? FIT_END : entry->bad_fit;
        entry->fail_lines += status == TG_FAILED;
        entry->error_lines += status == TG_ERRORED;
    } else if (status == TG_SKIPPED && entry->fit == FIT_WHOLE && !entry->repeats_name) {
        entry->later_skips++;
    } else if (entry->fit != FIT_WHOLE || other->verdicts > 1) {
        entry->fit = other->fit;
        entry->skips = status == TG_SKIPPED;
        entry->test->status = status;
        test_edit(NULL, entry->test)->message = other->test->extra->message;
    }
    if (other->verdicts > 1)
        entry->verdicts++;
}

static void remove_imitations(struct evidence *evidence, size_t excess, bool is_counted)
{
    for (size_t i = 0; excess && i < evidence->entry_count; i++) {
        struct entry *entry = &evidence->entries[i];
        /* Before 3.11 failing subtests also leave a test without a verdict, so only a count can tell. */
        const size_t count = is_counted || (entry->repeats_name && !entry_has_verdict(entry))
                                 ? roster_imitations_after(evidence, i, excess)
                                 : 0;
        if (count)
            inherit_verdict(entry, &entry[count]);
        for (size_t k = 1; k <= count; k++) {
            excess -= entry[k].kind == ENTRY_TEST || entry[k].kind == ENTRY_GLUED;
            entry[k].kind = ENTRY_GONE;
        }
        i += count;
    }
}

/* A result line in the output that -b showed stands again in a block. */
static void remove_mirrored(struct evidence *evidence)
{
    struct table lines = {0};
    for (size_t i = 0; i < evidence->block_count; i++) {
        struct span output = span_of(evidence->blocks[i].test->extra->output);
        struct description description;
        for (struct span line; span_split(&output, '\n', &line);)
            if (description_find(line, &description))
                table_put(&lines, description.owner, i);
    }
    bool in_mirror = evidence->starts_in_mirror;
    for (size_t i = 0; lines.count && i < evidence->entry_count; i++) {
        struct entry *entry = &evidence->entries[i];
        const size_t block = in_mirror ? table_get(&lines, test_owner(entry->test)) : NOT_FOUND;
        if (block != NOT_FOUND && !span_equal(test_owner(evidence->blocks[block].test), test_owner(entry->test)))
            entry->kind = ENTRY_GONE;
        /* Among dots nothing marks where the output ends. */
        in_mirror = entry->mirrors || (in_mirror && (entry->kind == ENTRY_GONE || entry->kind == ENTRY_BARE));
    }
    table_free(&lines);
}

static void merge_repeat(struct entry *entry, const struct entry *repeat)
{
    entry->fail_lines += repeat->fail_lines;
    entry->error_lines += repeat->error_lines;
    entry->bad_fit = repeat->bad_fit > entry->bad_fit ? repeat->bad_fit : entry->bad_fit;
    entry->skips += repeat->skips;
    entry->later_skips += repeat->later_skips;
    entry->mirrors |= repeat->mirrors;
    entry->verdicts += repeat->verdicts;
    entry->last_verdict = repeat->last_verdict;
    if (repeat->fit != FIT_NONE) {
        entry->test->status = status_worse(entry->test->status, repeat->test->status);
        test_edit(NULL, entry->test)->message =
            entry->test->extra->message ? entry->test->extra->message : repeat->test->extra->message;
        entry->fit = repeat->fit;
    }
}

/* The latest are kept, since a build's own "checking ... ok" lines come before the run. Returns how many are still
 * wanted. */
static size_t promote(struct evidence *evidence, enum entry_kind kind, size_t wanted, bool needs_owner)
{
    for (size_t i = evidence->entry_count; wanted && i-- > 0;) {
        struct entry *entry = &evidence->entries[i];
        if (entry->kind == kind && (!needs_owner || test_owner(entry->test).length) &&
            (kind != ENTRY_BARE || needs_owner || entry_has_verdict(entry))) {
            entry->kind = ENTRY_TEST;
            wanted--;
        }
    }
    return wanted;
}

/* A line that was only output hid the verdicts after it from the entry before. */
static void return_verdicts(struct entry *entry, const struct entry *output)
{
    if (output->later_skips) {
        entry->later_reason = entry->later_skips ? entry->later_reason : output->later_reason;
        entry->later_skips += output->later_skips;
    } else if (output->verdicts > 1 || entry->fit != FIT_WHOLE) {
        inherit_verdict(entry, output);
    }
}

static void compact(struct evidence *evidence)
{
    size_t kept = 0;
    for (size_t i = 0; i < evidence->entry_count; i++) {
        const struct entry *entry = &evidence->entries[i];
        struct entry *previous = kept ? &evidence->entries[kept - 1] : NULL;
        const bool repeats_fixture =
            previous && entry->kind == ENTRY_FIXTURE && !strcmp(previous->test->id, entry->test->id);
        if (previous && (entry->kind == ENTRY_REPEAT || repeats_fixture))
            merge_repeat(previous, entry);
        else if (entry->kind == ENTRY_TEST || entry->kind == ENTRY_FIXTURE)
            evidence->entries[kept++] = *entry;
        else if (previous && (entry->kind != ENTRY_GONE || entry->later_skips))
            return_verdicts(previous, entry);
    }
    evidence->entry_count = kept;
    for (size_t i = 1; i < kept; i++) {
        struct entry *earlier = &evidence->entries[i - 1];
        if (earlier->later_skips && span_equal(test_owner(earlier->test), test_owner(earlier[1].test)))
            entry_claim_later_verdicts(earlier);
    }
}

/* Before a run is open, a name after other text is only bare: it may be a wrapper's echo of an earlier run. */
static void promote_glued_first(struct evidence *evidence)
{
    size_t first = 0;
    while (evidence->entries[first].kind != ENTRY_TEST)
        first++;
    struct entry *before = first ? &evidence->entries[first - 1] : NULL;
    if (before && before->kind == ENTRY_BARE && span_equal(test_owner(before->test), test_owner(before[1].test)))
        before->kind = ENTRY_TEST;
}

/* With no other names, they are nose's docstrings only if they lead up to the report, are most of the count, and show
 * that something failed if the report does. */
static bool are_bare_lines_a_run(const struct evidence *evidence, const struct closing *closing)
{
    size_t count = 0;
    bool has_bad = false;
    for (size_t i = 0; i < evidence->entry_count; i++) {
        const struct entry *entry = &evidence->entries[i];
        count += entry->fit != FIT_NONE || (entry->bad_fit != FIT_NONE && evidence->block_count);
        has_bad |= entry->bad_fit != FIT_NONE;
    }
    return evidence->bare_lines_end_it && (has_bad || !closing_bad_count(closing)) &&
           (count >= closing->tests || (count > 2 && count > closing->tests / 2));
}

void roster_settle(struct evidence *evidence, const struct closing *closing)
{
    remove_mirrored(evidence);
    struct census census = census_of(evidence);
    const size_t named = census.tests + census.glued;
    if (!closing->line || named > closing->tests) {
        remove_imitations(evidence, closing->line ? named - closing->tests : SIZE_MAX, closing->line);
        census = census_of(evidence);
    }

    const size_t certain = census.tests;
    size_t wanted = !closing->line ? SIZE_MAX : closing->tests > certain ? closing->tests - certain : 0;
    /* Python 3.12.1 leaves skips out of the count, so a name that repeats itself is believed without it. */
    for (size_t i = 0; census.glued && i < evidence->entry_count; i++) {
        struct entry *entry = &evidence->entries[i];
        if (entry->kind == ENTRY_GLUED && (wanted || entry->repeats_name)) {
            entry->kind = ENTRY_TEST;
            wanted -= wanted > 0;
        }
    }
    if (!closing->line && certain)
        promote_glued_first(evidence);
    if (closing->line && (certain || are_bare_lines_a_run(evidence, closing))) {
        if (wanted == census.repeats)
            wanted = promote(evidence, ENTRY_REPEAT, wanted, false);
        promote(evidence, ENTRY_BARE, promote(evidence, ENTRY_BARE, wanted, true), false);
    }
    compact(evidence);
}
