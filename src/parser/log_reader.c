#include "parser/log_reader.h"

#include "base/memory.h"
#include "log/log.h"
#include "runners/anchors.h"
#include "runners/dispatch.h"

#include <stdlib.h>

struct log_source {
    struct gleaning gleaning;
    struct line_sink sink;
    struct log *log;
};

static bool recognises(struct span head)
{
    (void)head;
    return true;
}

static void close_source(void *state)
{
    struct log_source *source = state;
    source->gleaning.abandoned = true;
    log_free(source->log);
    gleaning_free(&source->gleaning);
    free(source);
}

static void *open_source(struct reading *reading)
{
    struct log_source *source = memory_new(1, sizeof *source);
    if (!source)
        return NULL;
    source->gleaning = gleaning_new(reading);
    source->sink = dispatch_sink(&source->gleaning);
    source->log = log_new(reading->source, reading->options, &source->sink);
    if (source->log) {
        log_use_anchors(source->log, anchor_find);
        return source;
    }
    close_source(source);
    return NULL;
}

static enum tg_error feed(void *state, struct span text)
{
    const struct log_source *source = state;
    log_feed(source->log, text);
    return TG_OK;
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

static enum tg_error finish(void *state)
{
    const struct log_source *source = state;
    const enum tg_error error = log_finish(source->log);
    const struct run_list *runs = &source->gleaning.reading->report->runs;
    for (size_t i = 0; i < runs->count; i++)
        runs->items[i]->number = i;
    if (runs->count)
        qsort(runs->items, runs->count, sizeof(struct tg_run *), by_start);
    for (size_t i = 0; i < runs->count; i++)
        runs->items[i]->number = i + 1;
    return error;
}

const struct source_reader log_reader = {recognises, open_source, feed, finish, close_source};
