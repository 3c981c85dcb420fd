#include "analysis/name_rows.h"

#include "analysis/spellings.h"
#include "base/memory.h"

#include <stdlib.h>

/* NULL when memory runs out. */
static struct name_row *row_of(struct name_rows *rows, struct span name)
{
    const size_t index = table_get(&rows->by_name, name);
    if (index != NOT_FOUND)
        return &rows->items[index];
    struct name_row *items = memory_grow(rows->items, rows->count, &rows->capacity, sizeof *items);
    if (!items)
        return NULL;
    rows->items = items;
    items[rows->count] = (struct name_row){.name = arena_text(&rows->arena, name), .is_rewritten = true};
    table_put(&rows->by_name, span_of(items[rows->count].name), rows->count);
    return &items[rows->count++];
}

static int strictness(enum tg_status status, enum proof proof)
{
    static const int weight[STATUS_COUNT] = {
        [TG_PASSED] = 0, [TG_XPASSED] = 1, [TG_XFAILED] = 2, [TG_SKIPPED] = 3, [TG_ERRORED] = 4, [TG_FAILED] = 5};
    return weight[status] + (proof == PROOF_NOT_PASSED ? STATUS_COUNT : 0);
}

static void add_spelling(void *user, const struct spelling *spelling)
{
    struct name_row *row = row_of(user, spelling->name);
    const bool is_rewritten = spelling->kind == SPELLING_REWRITTEN;
    if (!row || (is_rewritten && !row->is_rewritten))
        return;
    if (row->is_rewritten && !is_rewritten)
        *row = (struct name_row){.name = row->name};
    const enum proof proof = verdict_of_listed_test(spelling->run, spelling->test, ALLOW_XFAIL_AND_SKIP);
    if (strictness(spelling->test->status, proof) > strictness(row->status, row->proof))
        row->status = spelling->test->status;
    row->proof = proof > row->proof ? proof : row->proof;
    row->is_id |= spelling->kind == SPELLING_ID;
}

void name_rows_add(struct name_rows *rows, const struct tg_run *run)
{
    rows->is_void |= verdict_voids_grade(run);
    spellings_of_run(run, add_spelling, rows);
}

void name_rows_free(struct name_rows *rows)
{
    free(rows->items);
    table_free(&rows->by_name);
    arena_free(&rows->arena);
}
