#include "assemble/failures.h"

#include "assemble/family.h"
#include "base/memory.h"

#include <stdlib.h>

/* An execution that is due some sections of one kind. */
struct waiting {
    size_t execution;
    size_t order;
    size_t due;
    size_t next_same; /* with the same key */
};

static int by_order(const void *left, const void *right)
{
    const struct waiting *a = left;
    const struct waiting *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->execution < b->execution ? -1 : 1;
}

static struct waiting *list_waiting(const struct open_run *run, enum section_kind kind,
                                    size_t (*due)(const struct execution *, enum section_kind), size_t *count)
{
    struct waiting *list = NULL;
    size_t capacity = 0;
    for (size_t i = 0; i < run->execution_count; i++) {
        const struct execution *execution = &run->executions[i];
        const struct execution_extra *extra = execution_extra(execution);
        const size_t sections = execution->kind == EXECUTION_DROPPED ? 0 : due(execution, kind);
        struct waiting *grown = sections ? memory_grow(list, *count, &capacity, sizeof *list) : NULL;
        if (grown) {
            list = grown;
            list[(*count)++] = (struct waiting){i, kind == SECTION_ERROR ? extra->error_line : extra->failure_line,
                                                sections, NOT_FOUND};
        }
    }
    if (list)
        qsort(list, *count, sizeof *list, by_order);
    return list;
}

void failures_give(struct open_run *run, struct section *section, struct execution *execution)
{
    section->execution = (size_t)(execution - run->executions);
    if (section->kind == SECTION_PASS || section->kind == SECTION_RETRY)
        return;
    struct execution_extra *extra = execution_edit(run->assembly->arena, execution);
    extra->reported = extra->has_section ? status_worse(extra->reported, section->status) : section->status;
    extra->has_section = true;
    if (section->test && section->execution >= run->from_progress && section->line < execution->test->line)
        execution->test->line = section->line;
    extra->errs_in_teardown |= (section->traits & TRAIT_TEARDOWN) != 0;
}

static void match_section(struct open_run *run, struct section *section, struct waiting *list, struct table *by_key)
{
    const struct span key =
        span_of(table_get(by_key, span_of(section->key)) == NOT_FOUND ? section->title : section->key);
    size_t *first = table_get(by_key, key) == NOT_FOUND ? NULL : table_at(by_key, key);
    /* A test that passed has a section only if it printed, so the order cannot tell two of one title apart. */
    if (!first || !list[*first].due || (section->kind == SECTION_PASS && list[*first].next_same != NOT_FOUND))
        return;
    struct waiting *waiting = &list[*first];
    failures_give(run, section, &run->executions[waiting->execution]);
    if (!--waiting->due && waiting->next_same != NOT_FOUND)
        *first = waiting->next_same;
}

/* A plugin's test can have any title. If the numbers agree, the order decides. */
static void pair_the_rest(struct open_run *run, enum section_kind kind, struct waiting *list, size_t count)
{
    size_t balance = 0;
    for (size_t i = 0; i < count; i++)
        balance += list[i].due;
    for (size_t i = 0; i < run->section_count; i++)
        balance -= section_is_unmatched(&run->sections[i], kind);
    for (size_t i = 0, next = 0; !balance && i < run->section_count; i++) {
        if (!section_is_unmatched(&run->sections[i], kind))
            continue;
        while (!list[next].due)
            next++;
        list[next].due--;
        failures_give(run, &run->sections[i], &run->executions[list[next].execution]);
        open_run_decide(run, run->sections[i].line, RULE("failures.matched-by-order"));
    }
}

void failures_match_by(struct open_run *run, enum section_kind kind,
                       size_t (*due)(const struct execution *, enum section_kind))
{
    size_t count = 0;
    struct waiting *list = list_waiting(run, kind, due, &count);
    struct table by_key = {0};
    struct arena keys = {0};
    for (size_t i = count; i-- > 0;) {
        const struct span key = open_run_key(run, span_of(run->executions[list[i].execution].test->id));
        size_t *first = table_at(&by_key, span_of(arena_text(&keys, key)));
        if (first) {
            list[i].next_same = *first;
            *first = i;
        }
    }
    for (size_t i = 0; count && i < run->section_count; i++)
        if (section_is_unmatched(&run->sections[i], kind))
            match_section(run, &run->sections[i], list, &by_key);
    if (count && kind != SECTION_PASS && run->parser->title_of && due == run->family->sections_due)
        pair_the_rest(run, kind, list, count);
    free(list);
    table_free(&by_key);
    arena_free(&keys);
}

void failures_match_by_id(struct open_run *run, enum section_kind kind)
{
    /* In a large run, few of the executions' ids are asked for. */
    struct table owners = {0};
    for (size_t i = 0; i < run->section_count; i++)
        if (section_is_unmatched(&run->sections[i], kind))
            table_at(&owners, span_of(run->sections[i].key));
    for (size_t i = 0; owners.count && i < run->execution_count; i++) {
        const struct span key = open_run_key(run, span_of(run->executions[i].test->id));
        const size_t earlier = table_get(&owners, key);
        const bool is_wanted = earlier == NOT_FOUND ? table_has(&owners, key)
                                                    : !execution_extra(&run->executions[earlier])->has_section ||
                                                          execution_extra(&run->executions[i])->has_section;
        if (is_wanted)
            table_put(&owners, key, i);
    }
    for (size_t i = 0; i < run->section_count; i++) {
        struct section *section = &run->sections[i];
        size_t *owner =
            section_is_unmatched(section, kind) && section->test ? table_at(&owners, span_of(section->key)) : NULL;
        if (owner && *owner == NOT_FOUND && open_run_add_test(run, section->test)) {
            *owner = run->execution_count - 1;
            run->executions[*owner].kind = section->traits & TRAIT_FIXTURE      ? EXECUTION_FIXTURE
                                           : section->traits & TRAIT_COLLECTION ? EXECUTION_COLLECTION
                                                                                : EXECUTION_TEST;
        }
        if (owner && *owner != NOT_FOUND)
            failures_give(run, section, &run->executions[*owner]);
    }
    table_free(&owners);
}

void failures_match(struct open_run *run)
{
    for (enum section_kind kind = SECTION_FAILURE; kind < SECTION_KIND_COUNT; kind++) {
        size_t first = 0;
        while (first < run->section_count && run->sections[first].kind != kind)
            first++;
        if (first < run->section_count) {
            failures_match_by(run, kind, run->family->sections_due);
            run->family->match_leftovers(run, kind);
        }
    }
}
