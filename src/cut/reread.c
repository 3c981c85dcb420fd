#include "cut/reread.h"

#include "log/log.h"

enum { DEEPEST_REREADING = 3, LINES_BEFORE = 64 };

static bool may_be_prefixed(const struct held_line *line)
{
    return line->is_behind_text && line->was_in_run && line->role <= ROLE_OUTPUT && !(line->shape->traits & SHAPE_WEAK);
}

void reread_lines(struct cut_stream *stream, size_t from, size_t to, const struct stream_end *end)
{
    struct cutter *cutter = stream->cutter;
    const struct lines *lines = &stream->hold.lines;
    /* A run that went on after them had printed them. */
    size_t start = to;
    size_t first = to;
    for (; start > from && lines_have(lines, start - 1); start--) {
        const struct held_line *line = lines_at(lines, start - 1);
        if (line_has_trait(line, SHAPE_OPENS_RUN) || line->role > ROLE_ECHO)
            break;
        first = may_be_prefixed(line) ? start - 1 : first;
    }
    if (first == to || cutter->depth == DEEPEST_REREADING)
        return;

    const char *const outer_env = cutter->reread_env;
    const struct line_sink sink = cutter_sink(cutter);
    struct log *log = log_new(cutter->assembly.source, NULL, &sink);
    cutter->reread_env = envs_current(&stream->envs);
    cutter->depth++;
    for (size_t i = first - start > LINES_BEFORE ? first - LINES_BEFORE : start; log && i < to; i++) {
        const struct held_line *line = lines_at(lines, i);
        if (!line->continues)
            log_feed_line(log, &(struct line){lines_text(lines, i),
                                              line->number,
                                              {line->time, line->wall, line->is_early},
                                              .unfinished = line->is_unfinished});
    }
    if (log)
        log_finish(log, end);
    log_free(log);
    cutter->depth--;
    cutter->reread_env = outer_env;
}
