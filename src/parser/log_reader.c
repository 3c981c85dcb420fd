#include "parser/log_reader.h"

#include "assemble/stream.h"
#include "base/memory.h"
#include "log/log.h"
#include "runners/anchors.h"

#include <stdlib.h>

struct log_source {
    struct assembly assembly;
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
    source->assembly.is_abandoned = true;
    log_free(source->log);
    assembly_free(&source->assembly);
    free(source);
}

static void *open_source(struct reading *reading)
{
    struct log_source *source = memory_new(1, sizeof *source);
    if (!source)
        return NULL;
    source->assembly = assembly_new(reading);
    source->sink = assembly_sink(&source->assembly);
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

static enum tg_error finish(void *state)
{
    struct log_source *source = state;
    assembly_ask_for_ending(&source->assembly);
    const enum tg_error error = log_finish(source->log);
    assembly_finish(&source->assembly);
    return error;
}

const struct source_reader log_reader = {recognises, open_source, feed, finish, close_source};
