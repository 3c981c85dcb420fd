#include "exec/join.h"

#include "base/memory.h"

#include <stdlib.h>

struct pair {
    const struct recorded_run *recorded;
    const struct tg_run *text; /* or NULL */
};

struct joining {
    struct tg_run *const *texts;
    size_t text_count;
    bool *is_recorded; /* for each of them: it is a recorded run, or a test of one printed it */
};

void joined_runs_add(struct joined_runs *runs, struct joined_run run)
{
    struct joined_run *items = run.run ? memory_grow(runs->items, runs->count, &runs->capacity, sizeof *items) : NULL;
    if (!items)
        return;
    runs->items = items;
    items[runs->count++] = run;
}

static bool may_share_env(const struct tg_run *a, const struct tg_run *b)
{
    return !a->env || !b->env || strcmp(a->env, b->env) == 0;
}

static size_t declared(const struct tg_run *run, const char *word)
{
    for (size_t i = 0; i < run->declared_count; i++)
        if (strcmp(run->declared[i].word, word) == 0)
            return run->declared[i].count;
    return 0;
}

static bool ends_alike(const struct recorded_run *recorded, const struct tg_run *text)
{
    static const char *const words[] = {"tests", "failures", "passed", "failed", "skipped"};
    if (!text->declared)
        return (recorded_run_died(recorded) || recorded->failure) == (text->state == TG_INCOMPLETE);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (declared(&recorded->run, words[i]) != declared(text, words[i]))
            return false;
    return recorded->phase == RECORDED_ENDED;
}

static bool may_be_its(const struct joining *joining, const struct recorded_run *recorded, size_t index)
{
    const struct tg_run *text = joining->texts[index];
    return !joining->is_recorded[index] && text->line >= recorded->first_line && may_share_env(&recorded->run, text);
}

/* The first text run up to `last_line` that can be the recorded one, or NULL. */
static const struct tg_run *take_text(const struct joining *joining, const struct recorded_run *recorded,
                                      size_t last_line, bool must_end_alike)
{
    for (size_t i = 0; i < joining->text_count && joining->texts[i]->line <= last_line; i++) {
        const struct tg_run *text = joining->texts[i];
        if (may_be_its(joining, recorded, i) && text->runner == recorded->run.runner &&
            (!must_end_alike || ends_alike(recorded, text))) {
            joining->is_recorded[i] = true;
            return text;
        }
    }
    return NULL;
}

static size_t last_line_of(const struct recorded_run *recorded)
{
    return recorded->gone_time > 0 ? recorded->last_line : SIZE_MAX;
}

static void pair_up(const struct joining *joining, struct pair *pairs, size_t count)
{
    for (size_t p = 0; p < count; p++)
        pairs[p].text = take_text(joining, pairs[p].recorded, last_line_of(pairs[p].recorded), true);
    /* Its tests may have printed so much like a runner that the text was misread. */
    for (size_t p = 0; p < count; p++) {
        const struct recorded_run *recorded = pairs[p].recorded;
        if (!pairs[p].text)
            pairs[p].text = take_text(joining, recorded, last_line_of(recorded), false);
    }
    for (size_t p = 0; p < count; p++)
        for (size_t i = 0; i < joining->text_count && joining->texts[i]->line <= pairs[p].recorded->last_line; i++)
            joining->is_recorded[i] |=
                pairs[p].recorded->phase == RECORDED_ENDED && may_be_its(joining, pairs[p].recorded, i);
    /* `tox -p` and `pytest | tail` show a run only after its end. */
    for (size_t p = 0; p < count; p++)
        if (!pairs[p].text)
            pairs[p].text = take_text(joining, pairs[p].recorded, SIZE_MAX, true);
}

static bool belongs(const struct recorded_run *recorded, size_t attempt)
{
    return recorded->attempt == attempt && (recorded->phase == RECORDED_OPEN || recorded->phase == RECORDED_ENDED);
}

void join(struct joined_runs *runs, const struct recording *recording, size_t attempt, const struct tg_report *text,
          const struct command_end *end, struct assembly *assembly)
{
    struct joining joining = {text ? text->runs.items : NULL, text ? text->runs.count : 0, NULL};
    joining.is_recorded = memory_new(joining.text_count + 1, sizeof(bool));
    struct pair *pairs = memory_new(recording->last_file ? recording->last_file->number : 1, sizeof *pairs);
    size_t count = 0;
    for (const struct notes_file *file = recording->files; pairs && file; file = file->next)
        if (belongs(&file->recorded, attempt))
            pairs[count++].recorded = &file->recorded;
    if (joining.is_recorded)
        pair_up(&joining, pairs, count);
    for (size_t p = 0, i = 0; joining.is_recorded && (p < count || i < joining.text_count);) {
        if (p < count && (i == joining.text_count || pairs[p].recorded->first_line <= joining.texts[i]->line)) {
            const struct pair *pair = &pairs[p++];
            joined_runs_add(runs,
                            (struct joined_run){conclude(pair->recorded, pair->text, end, assembly), pair->recorded});
        } else if (!joining.is_recorded[i++]) {
            joined_runs_add(runs, (struct joined_run){joining.texts[i - 1], NULL});
        }
    }
    free(joining.is_recorded);
    free(pairs);
}
