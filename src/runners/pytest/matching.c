#include "runners/pytest/matching.h"

#include "base/memory.h"
#include "runners/pytest/explain.h"
#include "runners/pytest/node.h"

#include <stdlib.h>

enum { MOST_CUTS_TRIED = 16 };

/* An item that is due some sections of one kind. */
struct claimant {
    size_t item;
    size_t order;
    size_t due;
    size_t next_same; /* with the same title */
};

struct queue {
    struct claimant *claimants;
    size_t count;
    struct table by_title;
    struct arena titles;
};

static size_t sections_due(const struct item *item, enum section_kind kind)
{
    const bool has_verdict = item_standing(item) != STANDING_NONE;
    switch (kind) {
    case SECTION_FAILURE:
        return item->failed_subtests + (has_verdict && item_verdict(item) == TG_FAILED);
    case SECTION_ERROR:
        return item->teardown_errors + (has_verdict && item_verdict(item) == TG_ERRORED);
    case SECTION_RERUN:
        return test_retry_count(item->test);
    default:
        return has_verdict && !status_is_bad(item_verdict(item)) && item_verdict(item) != TG_SKIPPED;
    }
}

static int by_order(const void *left, const void *right)
{
    const struct claimant *a = left;
    const struct claimant *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->item < b->item ? -1 : 1;
}

/* With `hidden`, the claimants are instead the tests whose subtests were not shown, which may be due any number. */
static struct queue queue_new(const struct session *session, enum section_kind kind, bool hidden)
{
    struct queue queue = {.claimants = memory_new(session->item_count, sizeof(struct claimant))};
    if (!queue.claimants)
        return queue;
    for (size_t i = 0; i < session->item_count; i++) {
        const struct item *item = &session->items[i];
        const size_t due = item->is_gone ? 0
                           : hidden      ? item->hides_subtests * session->section_count
                                         : sections_due(item, kind);
        if (due)
            queue.claimants[queue.count++] =
                (struct claimant){i, kind == SECTION_ERROR ? item->error_line : item->verdict_line, due, NOT_FOUND};
    }
    qsort(queue.claimants, queue.count, sizeof *queue.claimants, by_order);
    struct buffer *title = &session->gleaning->scratch;
    for (size_t i = queue.count; i-- > 0;) {
        node_title(title, span_of(session->items[queue.claimants[i].item].test->id));
        size_t *first = table_at(&queue.by_title, span_of(arena_text(&queue.titles, buffer_span(title))));
        if (first) {
            queue.claimants[i].next_same = *first;
            *first = i;
        }
    }
    return queue;
}

static void queue_free(struct queue *queue)
{
    free(queue->claimants);
    table_free(&queue->by_title);
    arena_free(&queue->titles);
}

/* The offset where a subtest's description may start, from `from` on, or the length. */
static size_t next_description(struct span title, size_t from)
{
    size_t at = from;
    while ((at = span_find(title, at, " ")) != NOT_FOUND && !span_starts_among(span_from(title, at + 1), "[("))
        at++;
    return span_head(title, at).length;
}

static size_t claim(struct queue *queue, const struct section *section)
{
    struct span title = span_of(section->title);
    span_skip(&title, "[doctest] ");
    struct span key = title;
    for (size_t tries = 0, cut = 0; table_get(&queue->by_title, key) == NOT_FOUND; tries++, cut++) {
        cut = next_description(title, cut);
        if (cut == title.length || tries == MOST_CUTS_TRIED)
            return NOT_FOUND;
        key = span_head(title, cut);
    }
    size_t *first = table_at(&queue->by_title, key);
    /* A calm test has a section only if it printed, so the order cannot tell two of one title apart. */
    if (!first || (section->kind == SECTION_CALM && queue->claimants[*first].next_same != NOT_FOUND))
        return NOT_FOUND;
    struct claimant *claimant = &queue->claimants[*first];
    if (!claimant->due)
        return NOT_FOUND;
    if (!--claimant->due && claimant->next_same != NOT_FOUND)
        *first = claimant->next_same;
    return claimant->item;
}

static bool is_unmatched(const struct section *section, enum section_kind kind)
{
    return section->kind == kind && section->item == NOT_FOUND;
}

/* A plugin's item, or a crashed worker's, can have any title. If the numbers agree, the order decides. */
static void pair_leftovers(const struct session *session, struct queue *queue, enum section_kind kind)
{
    size_t balance = 0;
    for (size_t i = 0; i < queue->count; i++)
        balance += queue->claimants[i].due;
    for (size_t i = 0; i < session->section_count; i++)
        balance -= is_unmatched(&session->sections[i], kind);
    for (size_t i = 0, next = 0; !balance && i < session->section_count; i++) {
        if (!is_unmatched(&session->sections[i], kind))
            continue;
        while (!queue->claimants[next].due)
            next++;
        queue->claimants[next].due--;
        session->sections[i].item = queue->claimants[next].item;
    }
}

struct span session_relative(const struct session *session, struct span path)
{
    struct span below = path;
    return session->root && span_skip(&below, session->root) && (span_skip(&below, "/") || span_skip(&below, "\\"))
               ? below
               : path;
}

/* xdist's "worker 'gw1' crashed while running 'id'", whose title is only the file. */
static struct span crashed_workers_test(const struct section *section)
{
    static const char lead[] = " crashed while running '";
    struct span text = span_of(section->details);
    const size_t at = span_starts(text, "worker '") ? span_find(text, 0, lead) : NOT_FOUND;
    text = span_from(span_from(text, at), strlen(lead));
    return span_chop(&text, "'") ? text : NO_SPAN;
}

/* The item that a title stands for when nothing else names it. A teardown's traceback rarely shows the test's file,
 * but its test may have failed too. */
static struct item *item_from_title(struct session *session, const struct section *section, const struct table *failed)
{
    struct span title = span_of(section->title);
    if (section->phase == PHASE_COLLECT)
        return session_find(session, title) ? session_find(session, title)
                                            : session_add_item(session, title, section->line);
    const struct span crashed = crashed_workers_test(section);
    if (crashed.length) {
        struct item *item = session_add_item(session, crashed, section->line);
        if (item)
            item_add_verdict(item, TG_FAILED, STANDING_MARKED, section->line);
        return item;
    }
    const size_t plain = span_starts(title, "[doctest] ") ? title.length : node_length(title);
    title = span_head(title, span_at(title, plain) == ' ' ? plain : title.length);
    const size_t earlier = section->phase == PHASE_TEARDOWN ? table_get(failed, title) : NOT_FOUND;
    if (earlier != NOT_FOUND)
        return &session->items[earlier];

    struct span file = session_relative(session, section_test_file(session->gleaning, span_of(section->details)));
    if (session->file_count == 1)
        file = span_of(session->file);
    struct buffer id = {0};
    node_from_title(&id, file, title);
    struct item *item = session_find(session, buffer_span(&id));
    const bool is_subtest = title.length < strlen(section->title);
    if (!item || (section->kind == SECTION_FAILURE && !is_subtest && item_standing(item)) ||
        (section->phase == PHASE_SETUP && item->teardown_errors))
        item = session_add_item(session, buffer_span(&id), section->line);
    buffer_free(&id);
    if (item && is_subtest) {
        item_add_subtest(session, item, TG_FAILED, section->line);
    } else if (item && section->kind == SECTION_FAILURE) {
        item_add_verdict(item, TG_FAILED, STANDING_MARKED, section->line);
    }
    return item;
}

static void add_items(struct session *session, enum section_kind kind, bool only_collectors)
{
    struct table failed = {0};
    for (size_t i = 0; kind == SECTION_ERROR && i < session->section_count; i++)
        if (session->sections[i].kind != SECTION_ERROR && session->sections[i].item != NOT_FOUND)
            table_put(&failed, span_of(session->sections[i].title), session->sections[i].item);
    for (size_t i = 0; i < session->section_count; i++) {
        struct section *section = &session->sections[i];
        if (!is_unmatched(section, kind) || !*section->title || (only_collectors && section->phase != PHASE_COLLECT))
            continue;
        struct item *item = item_from_title(session, section, &failed);
        if (!item)
            continue;
        section->item = (size_t)(item - session->items);
        item->is_collector = section->phase == PHASE_COLLECT;
        item->teardown_errors += kind == SECTION_ERROR;
    }
    table_free(&failed);
}

static void match_hidden_subtests(struct session *session)
{
    struct queue queue = queue_new(session, SECTION_FAILURE, true);
    for (size_t i = 0; queue.count && i < session->section_count; i++) {
        struct section *section = &session->sections[i];
        if (is_unmatched(section, SECTION_FAILURE) && (section->item = claim(&queue, section)) != NOT_FOUND)
            item_add_subtest(session, &session->items[section->item], TG_FAILED, section->line);
    }
    queue_free(&queue);
}

static void match_kind(struct session *session, enum section_kind kind)
{
    struct queue queue = queue_new(session, kind, false);
    for (size_t i = 0; queue.count && i < session->section_count; i++)
        if (session->sections[i].kind == kind)
            session->sections[i].item = claim(&queue, &session->sections[i]);
    if (kind == SECTION_FAILURE)
        match_hidden_subtests(session);
    if (kind != SECTION_CALM && queue.count)
        pair_leftovers(session, &queue, kind);
    /* Without the short summary, or with only the start of it, titles are all there is. */
    const bool is_list_whole = session->style == STYLE_VERBOSE || (queue.count && session->is_closed);
    if (kind == SECTION_ERROR || (kind == SECTION_FAILURE && !is_list_whole))
        add_items(session, kind, is_list_whole);
    queue_free(&queue);
}

void sections_match(struct session *session)
{
    static const enum section_kind order[] = {SECTION_FAILURE, SECTION_CALM, SECTION_ERROR, SECTION_RERUN};
    for (size_t k = 0; k < COUNT_OF(order); k++) {
        size_t first = 0;
        while (first < session->section_count && session->sections[first].kind != order[k])
            first++;
        if (first < session->section_count)
            match_kind(session, order[k]);
    }
}
