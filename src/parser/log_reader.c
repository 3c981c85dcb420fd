#include "parser/log_reader.h"

#include "base/memory.h"
#include "cut/stream.h"
#include "log/log.h"

#include <stdlib.h>

struct log_source {
    struct cutter cutter;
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
    source->cutter.is_abandoned = true;
    log_free(source->log);
    cutter_free(&source->cutter);
    free(source);
}

static void *open_source(struct reading *reading)
{
    struct log_source *source = memory_new(1, sizeof *source);
    if (!source)
        return NULL;
    if (cutter_open(&source->cutter, reading)) {
        source->sink = cutter_sink(&source->cutter);
        source->log = log_new(reading->source, reading->options, &source->sink);
    }
    if (source->log)
        return source;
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
    cutter_ask_for_ending(&source->cutter);
    log_finish(source->log, &QUIET_END);
    cutter_finish(&source->cutter);
    return TG_OK;
}

const struct source_reader log_reader = {recognises, open_source, feed, finish, close_source};
