#include "runners/unittest/progress.h"

#include "base/memory.h"
#include "runners/unittest/dialects.h"
#include "runners/unittest/entry.h"

#include <stdlib.h>

struct progress progress_new(struct findings *findings, struct evidence *evidence)
{
    const struct clip clip = gleaning_clip(findings->gleaning);
    return (struct progress){.findings = findings, .evidence = evidence, .output = clip, .after = clip};
}

static struct arena *arena_for(struct progress *progress, enum entry_kind kind)
{
    return kind == ENTRY_BARE ? &progress->tentative : progress->findings->gleaning->arena;
}

void progress_pause(struct progress *progress)
{
    struct entry *entry = progress_current(progress);
    progress->pending_line = 0;
    if (!entry)
        return;
    struct gleaning *gleaning = progress->findings->gleaning;
    if (!entry_has_whole_verdict(entry) && progress->after.kept.length)
        clip_add(&progress->output, clip_take(&progress->after));
    const bool is_calm = entry->fit == FIT_WHOLE && entry->bad_fit == FIT_NONE && entry->test->status != TG_XPASSED;
    const struct span output = clip_take(&progress->output);
    if (output.length && !entry->test->extra->output &&
        (!is_calm || gleaning->reading->options->capture == CAPTURE_ALL) && progress->certain)
        test_edit(NULL, entry->test)->output = gleaning_keep(gleaning, output);
    if (entry->is_retried)
        pytorch_end_attempt(gleaning, entry, clip_take(&progress->after));
}

struct entry *progress_begin(struct progress *progress, const struct description *description, enum entry_kind kind,
                             const struct line *line)
{
    struct evidence *evidence = progress->evidence;
    progress_pause(progress);
    clip_clear(&progress->after);

    struct entry *entries = memory_grow(evidence->entries, evidence->entry_count, &progress->capacity, sizeof *entries);
    if (!entries)
        return NULL;
    evidence->entries = entries;
    struct tg_test *test = test_new(arena_for(progress, kind), line->number);
    if (!test)
        return NULL;
    description_apply(description, test, arena_for(progress, kind));
    const double previous_time = progress->findings->previous_time;
    if (!evidence->entry_count || (!progress->certain && kind != ENTRY_BARE && description->owner.length))
        evidence->watch = stopwatch_new(line, previous_time);
    evidence->watch.mark = line_begun(line, previous_time);

    progress->findings->gleaning->reading->tests_made += kind != ENTRY_BARE || progress->certain;
    progress->certain += kind != ENTRY_BARE;
    progress->executions += kind == ENTRY_TEST || kind == ENTRY_GLUED;
    progress->latest_line = line->number;
    progress->awaits_duration = false;
    entries[evidence->entry_count] =
        (struct entry){.test = test, .kind = kind, .repeats_name = description->repeats_name};
    return &entries[evidence->entry_count++];
}

void progress_add_output(struct progress *progress, struct span text)
{
    const struct entry *entry = progress_current(progress);
    if (entry && progress->certain)
        clip_add_line(entry_has_verdict(entry) || entry->is_retried ? &progress->after : &progress->output, text);
}

void progress_judge(struct progress *progress, const struct verdict *verdict, const struct line *line)
{
    struct entry *entry = progress_current(progress);
    const bool was_open = !entry_has_whole_verdict(entry);
    if (progress->after.kept.length)
        clip_add(&progress->output, clip_take(&progress->after));
    if (verdict->before.length && verdict->has_duration && progress->certain)
        clip_add_line(&progress->output, verdict->before);
    entry_add_verdict(entry, verdict, progress->findings->gleaning, arena_for(progress, entry->kind));
    if (was_open)
        stopwatch_stop(&progress->evidence->watch, entry->test, line);
    progress->evidence->is_timed |= verdict->has_duration;
    progress->evidence->bare_lines_end_it = true;
    progress->awaits_duration = progress->evidence->is_timed && !verdict->has_duration && verdict->status == TG_SKIPPED;
    progress->latest_line = line->number;
}

void progress_resume(struct progress *progress, size_t count)
{
    struct evidence *evidence = progress->evidence;
    for (; evidence->entry_count > count; evidence->entry_count--) {
        const enum entry_kind kind = progress_current(progress)->kind;
        progress->certain -= kind != ENTRY_BARE;
        progress->executions -= kind == ENTRY_TEST || kind == ENTRY_GLUED;
    }
    clip_clear(&progress->after);
    clip_clear(&progress->output);
}

void progress_clear(struct progress *progress)
{
    struct evidence *evidence = progress->evidence;
    free(evidence->entries);
    evidence->entries = NULL;
    evidence->entry_count = evidence->leading_skips = 0;
    evidence->is_timed = evidence->bare_lines_end_it = false;
    evidence->watch.stopping = NULL;
    progress->capacity = progress->certain = progress->executions = progress->latest_line = progress->pending_line = 0;
    progress->mirror_end = 0;
    progress->awaits_duration = false;
    arena_free(&progress->tentative);
    clip_clear(&progress->output);
    clip_clear(&progress->after);
}

void progress_free(struct progress *progress)
{
    progress_clear(progress);
    clip_free(&progress->output);
    clip_free(&progress->after);
    buffer_free(&progress->pending);
}
