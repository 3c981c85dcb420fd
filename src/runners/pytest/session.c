#include "runners/pytest/session.h"

#include "base/memory.h"
#include "runners/pytest/node.h"

#include <stdlib.h>

struct session session_new(struct findings *findings, const struct line *first)
{
    return (struct session){.findings = findings,
                            .gleaning = findings->gleaning,
                            .line = first->number,
                            .selected = NOT_FOUND,
                            .percent = NOT_FOUND,
                            .first_percent = NOT_FOUND,
                            .dots_are_clean = true,
                            .watch = stopwatch_new(first, findings->previous_time)};
}

struct item *session_add_item(struct session *session, struct span id, size_t line)
{
    struct item *items = memory_grow(session->items, session->item_count, &session->item_capacity, sizeof *items);
    if (!items)
        return NULL;
    session->items = items;
    struct tg_test *test = gleaning_test(session->gleaning, line);
    if (!test)
        return NULL;
    node_apply(session->gleaning, test, id);
    items[session->item_count] = (struct item){.test = test, .begun = UNKNOWN_TIME};
    return &items[session->item_count++];
}

struct section *session_add_section(struct session *session, struct section section)
{
    struct section *all =
        memory_grow(session->sections, session->section_count, &session->section_capacity, sizeof *all);
    if (!all)
        return NULL;
    session->sections = all;
    session->gleaning->reading->tests_made++;
    section.item = section.next_of_item = NOT_FOUND;
    all[session->section_count] = section;
    return &all[session->section_count++];
}

struct listing *session_add_listing(struct session *session, struct listing listing)
{
    struct listing *all =
        memory_grow(session->listings, session->listing_count, &session->listing_capacity, sizeof *all);
    if (!all)
        return NULL;
    session->listings = all;
    all[session->listing_count] = listing;
    return &all[session->listing_count++];
}

/* The table is built on demand: a green run without xdist never needs it. */
struct item *session_find(struct session *session, struct span id)
{
    table_reserve(&session->by_id, session->item_count);
    for (; session->indexed < session->item_count; session->indexed++)
        if (!session->items[session->indexed].is_gone)
            table_put(&session->by_id, span_of(session->items[session->indexed].test->id), session->indexed);
    const size_t index = table_get(&session->by_id, id);
    return index == NOT_FOUND ? NULL : &session->items[index];
}

bool item_add_verdict(struct item *item, enum tg_status status, enum standing standing, size_t line)
{
    const bool is_bad = status_is_bad(status);
    if (standing < (is_bad ? item->bad_standing : item->calm_standing))
        return false;
    *(is_bad ? &item->bad_standing : &item->calm_standing) = standing;
    *(is_bad ? &item->bad : &item->calm) = status;
    item->bad_is_later = is_bad;
    item->verdict_line = line;
    if (status == TG_ERRORED)
        item->error_line = line;
    return true;
}

void item_add_subtest(struct session *session, struct item *item, enum tg_status status, size_t line)
{
    session->subtest_counts[status]++;
    item->has_subtests = true;
    item->subtests = status_worse(item->subtests, status);
    item->failed_subtests += status == TG_FAILED;
    item->verdict_line = item->verdict_line ? item->verdict_line : line;
}

void item_add_rerun(struct session *session, struct item *item, size_t line)
{
    struct tg_test *attempt = gleaning_test(session->gleaning, line);
    if (!attempt)
        return;
    struct tg_test *test = item->test;
    attempt->status = TG_FAILED;
    attempt->duration = test->duration;
    attempt->duration_source = test->duration_source;
    test_edit(NULL, attempt)->output = test->extra->output;
    attempt->name = test->name;
    attempt->file = test->file;
    *(item->last_attempt ? &test_edit(NULL, item->last_attempt)->retry : &test_edit(NULL, test)->retry) = attempt;
    item->last_attempt = attempt;
    session->reruns++;
}

void session_free(struct session *session)
{
    free(session->items);
    free(session->sections);
    free(session->listings);
    table_free(&session->by_id);
    *session = (struct session){0};
}
