#include "runners/unittest/tracebacks.h"

#include "base/memory.h"
#include "base/table.h"

#include <stdlib.h>

/* A test that blocks may land on: an entry, or the first block that names it. */
struct target {
    struct tg_test *test; /* NULL for an entry that nothing names */
    size_t next_same;     /* a later execution of the same id */
    size_t first_block;
    size_t last_block;
    size_t landed[2]; /* failures and errors, which are listed apart */
};

struct landing {
    struct evidence *evidence;
    struct target *targets; /* the entries, then the others */
    size_t count;
    struct table by_id[2]; /* the target that the next failure, or error, goes to */
};

/* absltest shows a parameterised test's arguments after its name, but not everywhere. */
static struct span key_of(const struct tg_test *test, bool is_vague)
{
    const struct span id = span_of(test->id);
    return is_vague ? span_head(id, span_find_byte(id, ' ')) : id;
}

static bool is_vague(const struct evidence *evidence)
{
    return evidence->entry_count && evidence->entries[0].is_vague;
}

static bool wants_block(const struct entry *entry)
{
    return !entry->is_set_aside && (entry->bad_fit != FIT_NONE || entry->fit != FIT_WHOLE);
}

/* The keys that blocks and durations will ask for: in a large run, few of the entries'. */
static struct table sought_keys(const struct evidence *evidence)
{
    struct table keys = {0};
    for (size_t i = 0; i < evidence->block_count; i++)
        table_put(&keys, key_of(evidence->blocks[i].test, is_vague(evidence)), 0);
    for (size_t i = 0; i < evidence->timed_count; i++)
        table_put(&keys, span_of(evidence->timed[i]->id), 0);
    return keys;
}

/* Of several executions of one test, those that printed no calm verdict are first in line. */
static void index_entries(struct landing *landing)
{
    const struct evidence *evidence = landing->evidence;
    struct table sought = sought_keys(evidence);
    for (size_t i = evidence->entry_count; i-- > 0;) {
        const struct entry *entry = &evidence->entries[i];
        const struct span key = key_of(entry->test, is_vague(evidence));
        if (table_get(&sought, key) == NOT_FOUND)
            continue;
        landing->targets[i] = (struct target){entry->test, NOT_FOUND, NOT_FOUND, NOT_FOUND, {0, 0}};
        for (size_t list = 0; list < 2; list++) {
            size_t *first = table_at(&landing->by_id[list], key);
            if (first && (*first == NOT_FOUND || wants_block(entry))) {
                if (*first != NOT_FOUND && wants_block(&evidence->entries[*first]))
                    landing->targets[i].next_same = *first;
                *first = i;
            }
        }
    }
    table_free(&sought);
    landing->count = evidence->entry_count;
}

/* Whether an execution has had all the blocks of one list that its verdicts promised. */
static bool is_served(const struct landing *landing, size_t index, size_t list)
{
    const struct entry *entry = &landing->evidence->entries[index];
    const size_t promised = entry->bad_fit == FIT_NONE ? 1 : list ? entry->error_lines : entry->fail_lines;
    return landing->targets[index].landed[list] >= promised;
}

static size_t find_target(struct landing *landing, const struct block *block)
{
    const size_t list = block->test->status == TG_ERRORED;
    const struct span key = key_of(block->test, is_vague(landing->evidence));
    size_t *index = table_at(&landing->by_id[list], key);
    if (!index)
        return NOT_FOUND;
    if (*index == NOT_FOUND) {
        *index = landing->count++;
        landing->targets[*index] = (struct target){block->test, NOT_FOUND, NOT_FOUND, NOT_FOUND, {0, 0}};
        table_put(&landing->by_id[!list], key, *index);
    }
    while (landing->targets[*index].next_same != NOT_FOUND && is_served(landing, *index, list))
        *index = landing->targets[*index].next_same;
    landing->targets[*index].landed[list]++;
    return *index;
}

/* The first block of the worst status explains the test; the text of all is kept. */
static void merge_blocks(struct gleaning *gleaning, const struct block *blocks, const struct target *target)
{
    struct clip details = gleaning_clip(gleaning);
    struct clip output = gleaning_clip(gleaning);
    struct tg_test leader = *blocks[target->first_block].test;
    const bool has_many = target->landed[0] + target->landed[1] > 1;
    size_t longest = 0;
    bool is_longest = false;
    for (size_t i = target->first_block; i != NOT_FOUND; i = blocks[i].next_of_test) {
        const struct block *block = &blocks[i];
        if (!block->is_nested && status_worse(leader.status, block->test->status) != leader.status)
            leader = *block->test;
        struct clip *text = block->is_nested && is_longest ? &output : &details;
        if (*block->heading && (has_many || block->is_subtest || block->is_nested))
            clip_add_line(text, span_of(block->heading));
        clip_add_line(text, span_of(block->test->extra->details));
        clip_add(text, span_of("\n"));
        /* Under -b each block holds all the output up to its failure, so the longest has it all. */
        const size_t length = span_of(block->test->extra->output).length;
        if (!block->is_nested && length > longest)
            clip_clear(&output);
        if (block->is_nested ? is_longest : length > longest)
            clip_add_line(&output, span_of(block->test->extra->output));
        is_longest = block->is_nested ? is_longest : length > longest;
        longest = is_longest && !block->is_nested ? length : longest;
    }

    struct tg_test *test = target->test;
    const char *const captured = gleaning_keep(gleaning, clip_take(&output));
    if (target->first_block != target->last_block || blocks[target->first_block].is_subtest)
        test_edit(NULL, &leader)->details = gleaning_keep(gleaning, clip_take(&details));
    if (test->duration_source != DURATION_RUNNER && leader.duration_source == DURATION_RUNNER) {
        test->duration = leader.duration;
        test->duration_source = DURATION_RUNNER;
    }
    test->status = leader.status;
    test_edit(NULL, test)->exception = leader.extra->exception;
    test_edit(NULL, test)->message = leader.extra->message;
    test_edit(NULL, test)->details = leader.extra->details;
    test_edit(NULL, test)->output = captured ? captured : test->extra->output;
    test->file = leader.file;
    test_edit(NULL, test)->file_line = leader.extra->file_line;
    clip_free(&details);
    clip_free(&output);
}

static void land_durations(const struct landing *landing)
{
    for (size_t i = 0; i < landing->evidence->timed_count; i++) {
        const struct tg_test *timed = landing->evidence->timed[i];
        const size_t index = table_get(&landing->by_id[0], span_of(timed->id));
        if (index != NOT_FOUND) {
            landing->targets[index].test->duration = timed->duration;
            landing->targets[index].test->duration_source = DURATION_RUNNER;
        }
    }
}

size_t tracebacks_land(struct gleaning *gleaning, struct evidence *evidence, struct block **others)
{
    if (!evidence->block_count && !evidence->timed_count)
        return 0;
    struct landing landing = {.evidence = evidence};
    landing.targets = memory_new(evidence->entry_count + evidence->block_count, sizeof *landing.targets);
    if (!landing.targets)
        return 0;
    index_entries(&landing);

    size_t index = NOT_FOUND;
    for (size_t i = 0; i < evidence->block_count; i++) {
        struct block *block = &evidence->blocks[i];
        block->next_of_test = NOT_FOUND;
        index = block->is_nested ? index : find_target(&landing, block);
        if (index == NOT_FOUND)
            continue;
        struct target *target = &landing.targets[index];
        *(target->first_block == NOT_FOUND ? &target->first_block
                                           : &evidence->blocks[target->last_block].next_of_test) = i;
        target->last_block = i;
    }
    for (size_t i = 0; i < landing.count; i++) {
        const struct target *target = &landing.targets[i];
        if (!target->test || target->first_block == NOT_FOUND)
            continue;
        merge_blocks(gleaning, evidence->blocks, target);
        if (i < evidence->entry_count)
            evidence->entries[i].has_block = true;
        else
            others[i - evidence->entry_count] = &evidence->blocks[target->first_block];
    }
    land_durations(&landing);
    table_free(&landing.by_id[0]);
    table_free(&landing.by_id[1]);
    free(landing.targets);
    return landing.count - evidence->entry_count;
}
