#include "runners/pytest/node.h"

enum { LONGEST_PATH = 1000, LONGEST_SUBTEST = 8192 };

bool node_path(struct span text, struct span *path)
{
    const size_t end = span_find(span_head(text, LONGEST_PATH), 0, "::");
    if (end == NOT_FOUND || end + 2 == text.length || text.start[0] == ' ')
        return false;
    *path = span_head(text, end);
    /* It is empty for a file outside the root folder. */
    if (!end)
        return span_starts(text, "::test") || span_starts(text, "::Test");
    const size_t dot = span_find_last_byte(*path, '.');
    if (dot == NOT_FOUND || dot + 1 == end)
        return false;
    for (size_t i = dot + 1; i < end; i++)
        if (!is_word(text.start[i]))
            return false;
    /* It may hold spaces, but not those that end a prefix. */
    for (size_t at = 1; (at = span_find(*path, at, " ")) != NOT_FOUND; at++)
        if (span_starts_among(span_from(*path, at - 1), ":|>]"))
            return false;
    return true;
}

/* The offset of the names after the path. */
static size_t names_start(struct span id)
{
    const size_t end = span_find(id, 0, "::");
    return end == NOT_FOUND ? id.length : end + 2;
}

bool node_is_whole(struct span text)
{
    const struct span names = span_from(text, names_start(text));
    const size_t bracket = span_find_byte(names, '[');
    const bool is_python = span_ends(span_head(text, text.length - names.length), ".py::");
    if (is_python && span_find_byte(span_head(names, bracket), ' ') != NOT_FOUND)
        return false;
    /* A scheduling group can follow as "@group". */
    const size_t group = span_find_last_byte(names, '@');
    return bracket == NOT_FOUND || span_last(names) == ']' ||
           (span_at(names, group - 1) == ']' && span_find_byte(span_from(names, group), ' ') == NOT_FOUND);
}

size_t node_length(struct span text)
{
    size_t at = names_start(text) < text.length ? names_start(text) : 0;
    while (at < text.length && text.start[at] != ' ' && text.start[at] != '[')
        at++;
    if (span_at(text, at) != '[')
        return at;
    /* Parameters need not balance, so the id ends at the "] " that closes the most. */
    size_t end = text.length;
    ptrdiff_t depth = 0;
    ptrdiff_t lowest = PTRDIFF_MAX;
    for (; at < text.length; at++) {
        depth += (text.start[at] == '[') - (text.start[at] == ']');
        if (text.start[at] == ']' && depth < lowest && (at + 1 == text.length || text.start[at + 1] == ' ')) {
            lowest = depth;
            end = at + 1;
        }
    }
    return end;
}

struct span node_without_origin(struct span text)
{
    if (span_last(text) == ']')
        return text;
    const size_t bracket = span_find_last_byte(text, ']');
    return span_head(text, span_find(text, bracket == NOT_FOUND ? 0 : bracket, " <- "));
}

struct span node_after_subtest(struct span text)
{
    for (size_t at = 1; (at = span_find(span_head(text, LONGEST_SUBTEST), at, " ")) != NOT_FOUND; at++) {
        struct span path;
        if (strchr("])", text.start[at - 1]) && node_path(span_from(text, at + 1), &path) &&
            !span_contains(path, " ") && !span_count_leading(path, "[("))
            return span_from(text, at);
    }
    return NO_SPAN;
}

struct span node_path_from(struct span root, struct span path)
{
    const struct span below = span_from(path, root.length);
    return root.length && span_equal(span_head(path, root.length), root) && span_starts_among(below, "/\\")
               ? span_from(below, 1)
               : path;
}

void node_add_replacing(struct buffer *out, struct span text, const char *from, const char *to)
{
    for (size_t at; (at = span_find(text, 0, from)) != NOT_FOUND; text = span_from(text, at + strlen(from))) {
        buffer_add(out, span_head(text, at));
        buffer_add_text(out, to);
    }
    buffer_add(out, text);
}

void node_title(struct buffer *out, struct span id)
{
    const struct span names = names_start(id) < id.length ? span_from(id, names_start(id)) : id;
    const size_t bracket = span_find_byte(names, '[');
    out->length = 0;
    node_add_replacing(out, span_head(names, bracket), "::", ".");
    buffer_add(out, span_from(names, bracket));
}

void node_from_title(struct buffer *out, struct span file, struct span title)
{
    buffer_set(out, file);
    if (file.length)
        buffer_add_text(out, "::");
    const size_t bracket = span_skip(&title, "[doctest] ") ? 0 : span_find_byte(title, '[');
    node_add_replacing(out, span_head(title, bracket), ".", "::");
    buffer_add(out, span_from(title, bracket));
}
