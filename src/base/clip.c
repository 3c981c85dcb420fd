#include "base/clip.h"

static size_t head_size(const struct clip *clip)
{
    return clip->limit / 2;
}

/* One byte past the head stays, to show whether the head ends inside a character. */
static void drop_middle(struct clip *clip)
{
    const size_t excess = clip->kept.length - clip->limit - 1;
    char *const middle = clip->kept.bytes + head_size(clip) + 1;
    memmove(middle, middle + excess, clip->limit - head_size(clip));
    clip->kept.length -= excess;
    clip->has_dropped = true;
}

void clip_add(struct clip *clip, struct span text)
{
    const size_t step = 65536;
    for (; text.length; text = span_from(text, step)) {
        buffer_add(&clip->kept, span_head(text, step));
        if (clip->kept.length / 2 > clip->limit)
            drop_middle(clip);
    }
}

void clip_add_line(struct clip *clip, struct span text)
{
    clip_add(clip, text);
    buffer_add_byte(&clip->kept, '\n');
    if (clip->kept.length / 2 > clip->limit)
        drop_middle(clip);
}

static void mark_cut(struct clip *clip)
{
    drop_middle(clip);
    const struct span all = buffer_span(&clip->kept);
    const size_t head = span_head_utf8(all, head_size(clip)).length;
    size_t tail = head_size(clip) + 1;
    while (is_utf8_continuation(span_at(all, tail)))
        tail++;

    static const char mark[] = " [... cut ...] ";
    const size_t length = sizeof mark - 1;
    if (!buffer_reserve(&clip->kept, length)) {
        clip->kept.length = head;
        return;
    }
    memmove(clip->kept.bytes + head + length, clip->kept.bytes + tail, all.length - tail);
    memcpy(clip->kept.bytes + head, mark, length);
    clip->kept.length = head + length + all.length - tail;
}

struct span clip_take(struct clip *clip)
{
    if (clip_is_cut(clip))
        mark_cut(clip);
    const struct span text = buffer_span(&clip->kept);
    clip_clear(clip);
    return text;
}

void clip_free(struct clip *clip)
{
    buffer_free(&clip->kept);
    clip->has_dropped = false;
}
