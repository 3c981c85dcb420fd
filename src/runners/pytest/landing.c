#include "runners/pytest/landing.h"

#include "base/memory.h"
#include "runners/pytest/explain.h"

#include <stdlib.h>

struct chain {
    size_t first; /* each is an index plus one, or 0 */
    size_t last;
};

/* The sections after `index` that are only its output. */
static void add_strays(const struct session *session, size_t index, struct clip *output)
{
    const struct section *const host = &session->sections[index];
    for (size_t i = index + 1; i < session->section_count; i++) {
        const struct section *stray = &session->sections[i];
        if (stray->item != NOT_FOUND || stray->kind != host->kind || !host->output || host->kind == SECTION_CALM)
            break;
        clip_add_line(output, span_of(stray->heading));
        clip_add_line(output, span_of(stray->details));
        clip_add_line(output, span_of(stray->output));
    }
}

/* A later phase's section repeats the output of the earlier ones. */
static void add_output(const struct session *session, size_t index, struct clip *output)
{
    const char *const text = session->sections[index].output;
    const struct span so_far = span_trim_end(buffer_span(&output->kept));
    if (span_equal(span_head(span_of(text), so_far.length), so_far))
        clip_clear(output);
    else if (span_starts(so_far, text))
        return;
    clip_add_line(output, span_of(text));
    add_strays(session, index, output);
}

static void land_attempt(const struct session *session, struct tg_test *attempt, const struct section *section)
{
    section_explain(session->gleaning, attempt, span_of(section->details));
    test_edit(NULL, attempt)->details = gleaning_keep(session->gleaning, span_of(section->details));
    if (section->output)
        test_edit(NULL, attempt)->output = gleaning_keep(session->gleaning, span_of(section->output));
}

/* The first failure explains a test that failed, and the first error one that erred. */
static bool explains(const struct section *section, enum tg_status status)
{
    return section->kind == (status == TG_FAILED ? SECTION_FAILURE : SECTION_ERROR) && status_is_bad(status);
}

static void land(const struct session *session, struct tg_test *test, size_t first, struct clip clips[2])
{
    struct clip *const details = &clips[0];
    struct clip *const output = &clips[1];
    const struct section *leader = NULL;
    struct tg_test *attempt = test->extra->retry;
    size_t count = 0;
    for (size_t i = first; i != NOT_FOUND; i = session->sections[i].next_of_item)
        count += session->sections[i].kind != SECTION_RERUN && session->sections[i].details;
    for (size_t i = first; i != NOT_FOUND; i = session->sections[i].next_of_item) {
        const struct section *section = &session->sections[i];
        if (section->kind == SECTION_RERUN) {
            if (attempt)
                land_attempt(session, attempt, section);
            attempt = attempt ? attempt->extra->retry : NULL;
            continue;
        }
        leader = !leader && explains(section, test->status) ? section : leader;
        if (count > 1 && section->details)
            clip_add_line(details, span_of(section->heading));
        clip_add_line(details, span_of(section->details));
        clip_add(details, span_of("\n"));
        if (section->output)
            add_output(session, i, output);
    }
    if (leader && leader->details)
        section_explain(session->gleaning, test, span_of(leader->details));
    const char *const text = gleaning_keep(session->gleaning, clip_take(details));
    test_edit(NULL, test)->details = text ? text : test->extra->details;
    if (output->kept.length)
        test_edit(NULL, test)->output = gleaning_keep(session->gleaning, clip_take(output));
}

void sections_land(struct session *session)
{
    struct chain *chains = session->section_count ? memory_new(session->item_count, sizeof *chains) : NULL;
    if (!chains)
        return;
    for (size_t i = 0; i < session->section_count; i++) {
        const struct section *section = &session->sections[i];
        if (section->item == NOT_FOUND)
            continue;
        struct chain *chain = &chains[section->item];
        if (chain->last)
            session->sections[chain->last - 1].next_of_item = i;
        else
            chain->first = i + 1;
        chain->last = i + 1;
        session->items[section->item].errs_in_teardown |= section->phase == PHASE_TEARDOWN;
    }
    struct clip clips[2] = {gleaning_clip(session->gleaning), gleaning_clip(session->gleaning)};
    for (size_t i = 0; i < session->item_count; i++)
        if (chains[i].first)
            land(session, session->items[i].test, chains[i].first - 1, clips);
    clip_free(&clips[0]);
    clip_free(&clips[1]);
    free(chains);
}
