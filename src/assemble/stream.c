#include "assemble/stream.h"

#include "assemble/audit.h"
#include "assemble/death.h"
#include "assemble/level.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <stdlib.h>

struct run_stream {
    struct level *level;
    struct dump dump;
    struct audit audit;
};

static void *open_stream(void *user, struct span env)
{
    struct assembly *assembly = user;
    struct run_stream *stream = memory_new(1, sizeof *stream);
    if (stream && (stream->level = level_new(assembly, arena_text_or_null(assembly->arena, env)))) {
        stream->dump.text = assembly_clip(assembly);
        return stream;
    }
    free(stream);
    return NULL;
}

static void end_dump(struct run_stream *stream)
{
    level_read_dump(stream->level, &stream->dump,
                    &(struct line){.text = NO_SPAN, .number = stream->dump.line, .clock = NO_CLOCK});
    dump_clear(&stream->dump);
}

static enum activity read_line(void *state, const struct line *line)
{
    struct run_stream *stream = state;
    struct level *level = stream->level;
    if (stream->dump.text.kept.length && dump_ends_before(&stream->dump, line))
        end_dump(stream);
    if (level->assembly->explanation)
        explanation_add_line(level->assembly, line->number, line->text, "text", NULL);
    if (level->active)
        stream->dump.dots = (struct counts){0};
    else
        dump_read(&stream->dump, line);
    level_read(level, line);
    if (level->claim != CLAIM_ECHO)
        audit_read(&stream->audit, level->assembly, line, envs_current(&level->envs),
                   level->active && level->active->run.section.place);
    if (level->active)
        return level->active->run.parser->activity;
    return level->claim == CLAIM_DECORATION ? ACTIVITY_BUSY : ACTIVITY_IDLE;
}

static void report_runs(struct assembly *assembly, const struct ended_runs *runs)
{
    for (const struct ended_run *ended = runs->first; ended; ended = ended->next) {
        run_list_add(&assembly->reading->report->runs, ended->run);
        if (assembly->explanation)
            notes_apply(assembly, ended->notes, ended->run);
    }
}

static void close_stream(void *state, const struct stream_end *end)
{
    struct run_stream *stream = state;
    struct level *level = stream->level;
    struct assembly *assembly = level->assembly;
    if (!assembly->is_abandoned) {
        if (stream->dump.text.kept.length)
            end_dump(stream);
        level_end(level, end->kind == END_QUIET ? &assembly->end : end);
        audit_conclude(&stream->audit, assembly, &level->runs);
        report_runs(assembly, &level->runs);
    }
    level_free(level);
    clip_free(&stream->dump.text);
    audit_free(&stream->audit);
    free(stream);
}

static void explain_line(void *user, size_t number, struct span text, const char *role, const char *rule)
{
    explanation_add_line(user, number, text, role, rule);
}

struct line_sink assembly_sink(struct assembly *assembly)
{
    return (struct line_sink){.open = open_stream,
                              .read = read_line,
                              .close = close_stream,
                              .explain = assembly->explanation ? explain_line : NULL,
                              .user = assembly};
}

void assembly_ask_for_ending(struct assembly *assembly)
{
    const tg_options *options = assembly->options;
    const char *reason = NULL;
    const enum tg_ending ending =
        options->on_ending ? options->on_ending(options->ending_user, &reason) : TG_ENDING_UNKNOWN;
    if (ending == TG_ENDING_UNKNOWN)
        return;
    assembly->scratch.length = 0;
    utf8_add_repaired(&assembly->scratch, span_of(reason && *reason ? reason : "the command failed"));
    assembly->end =
        (struct stream_end){END_STOPPED, span_of(assembly_keep_line(assembly, buffer_span(&assembly->scratch))), 0};
    assembly->has_failed = ending == TG_ENDING_FAILED;
}

/* Runs end in any order when streams interleave; they are numbered by where they start. */
static int by_start(const void *left, const void *right)
{
    const struct tg_run *a = *(struct tg_run *const *)left;
    const struct tg_run *b = *(struct tg_run *const *)right;
    if (a->line != b->line)
        return a->line < b->line ? -1 : 1;
    return a->number < b->number ? -1 : 1;
}

void assembly_finish(struct assembly *assembly)
{
    struct run_list *runs = &assembly->reading->report->runs;
    bool is_explained = !assembly->has_failed;
    for (size_t i = 0; i < runs->count; i++) {
        runs->items[i]->number = i;
        is_explained = is_explained || tg_run_failed(runs->items[i]);
    }
    if (runs->count)
        qsort(runs->items, runs->count, sizeof(struct tg_run *), by_start);
    if (runs->count && assembly->end.kind == END_STOPPED)
        death_add_ending(assembly, runs->items[runs->count - 1]);
    const struct ended_run *failure =
        is_explained ? NULL
                     : ended_run_of_failure(assembly, "testglean", 0, "failed command", assembly->end.reason.start);
    if (failure)
        run_list_add(runs, failure->run);
    for (size_t i = 0; i < runs->count; i++)
        runs->items[i]->number = i + 1;
    if (assembly->explanation)
        explanation_finish(assembly);
}
