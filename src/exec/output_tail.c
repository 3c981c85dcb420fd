#include "exec/output_tail.h"

#include "exec/stacks.h"

enum { KEPT_BYTES = 32768, KEPT_LINES = 30 };

size_t output_tail_add(struct output_tail *tail, struct span bytes)
{
    size_t lines = 0;
    for (size_t i = 0; i < bytes.length; i++)
        lines += bytes.start[i] == '\n';
    tail->whole_lines += lines;
    struct buffer *latest = &tail->latest;
    buffer_add(latest, bytes);
    if (latest->length > (size_t)2 * KEPT_BYTES) {
        memmove(latest->bytes, latest->bytes + latest->length - KEPT_BYTES, KEPT_BYTES);
        latest->length = KEPT_BYTES;
    }
    return lines;
}

size_t output_tail_line(const struct output_tail *tail)
{
    return tail->whole_lines + (tail->latest.length && span_last(buffer_span(&tail->latest)) != '\n');
}

static void add_without_colours(struct buffer *out, struct span text)
{
    while (text.length) {
        if (span_skip(&text, "\x1b[")) {
            text = span_from(text, span_count_leading(text, "0123456789;?") + 1);
            continue;
        }
        if (*text.start && !span_starts(text, "\r\n"))
            buffer_add_byte(out, *text.start);
        text = span_from(text, 1);
    }
}

const char *output_tail_keep(const struct output_tail *tail, size_t first, struct arena *arena)
{
    const size_t end = output_tail_line(tail) + 1;
    const struct span own = span_last_lines(buffer_span(&tail->latest), end > first ? end - first : 0);
    const struct span dump = stacks_crash_dump(own);
    const struct span lines = span_last_lines(own, KEPT_LINES);
    struct buffer plain = {0};
    add_without_colours(&plain, dump.length > lines.length ? dump : lines);
    const struct span text = span_trim_end(buffer_span(&plain));
    const char *const kept = arena_text_or_null(arena, span_from(text, span_count_leading(text, "\n")));
    buffer_free(&plain);
    return kept;
}

void output_tail_free(struct output_tail *tail)
{
    buffer_free(&tail->latest);
    *tail = (struct output_tail){0};
}
