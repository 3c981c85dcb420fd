#include "model/known_list.h"

#include "base/memory.h"
#include "model/list_file.h"

#include <stdlib.h>

/* A comment starts a line or follows a blank. Within brackets, "#" belongs to a parameter of the test. */
static struct span without_comment(struct span line)
{
    size_t depth = 0;
    for (size_t i = 0; i < line.length; i++) {
        const char byte = line.start[i];
        if (byte == '#' && !depth && (!i || line.start[i - 1] == ' ' || line.start[i - 1] == '\t'))
            return span_trim_end(span_head(line, i));
        depth += byte == '[';
        depth -= byte == ']' && depth;
    }
    return line;
}

enum { LONGEST_PIECE = 8 };

static size_t patterns_under(const struct known_list *list, struct span piece)
{
    const size_t first = table_get(&list->by_piece, piece);
    return first == NOT_FOUND ? 0 : list->entries[first]->patterns;
}

/* Under the piece that has the fewest so far, and of those the longest. */
static void file_pattern(struct known_list *list, struct known_entry *entry)
{
    struct span best = NO_SPAN;
    size_t fewest = SIZE_MAX;
    for (struct span rest = span_of(entry->text), fixed; span_split(&rest, '*', &fixed);) {
        const size_t length = fixed.length < LONGEST_PIECE ? fixed.length : LONGEST_PIECE;
        for (size_t at = 0; length && at + length <= fixed.length; at++) {
            const struct span piece = {fixed.start + at, length};
            const size_t count = patterns_under(list, piece);
            if (count < fewest || (count == fewest && length >= best.length)) {
                best = piece;
                fewest = count;
            }
        }
    }
    size_t *first = table_at(&list->by_piece, best);
    if (!first)
        return;
    entry->next_pattern = *first == NOT_FOUND ? NULL : list->entries[*first];
    entry->patterns = entry->next_pattern ? entry->next_pattern->patterns + 1 : 1;
    *first = entry->index;
    list->piece_lengths |= 1U << best.length;
}

/* After a mismatch only the latest "*" takes more text, which is enough since it stands for any text. */
static bool fits(const char *pattern, const char *text)
{
    const char *after_star = NULL;
    const char *resume = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            resume = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++resume;
        } else {
            return false;
        }
    }
    return pattern[strspn(pattern, "*")] == '\0';
}

bool known_list_match(const struct known_list *list, const char *id,
                      bool (*visit)(void *user, const struct known_entry *entry), void *user)
{
    const size_t size = strlen(id);
    for (size_t length = 0; length <= LONGEST_PIECE && length <= size; length++) {
        const size_t last = length ? size - length : 0;
        for (size_t at = 0; list->piece_lengths >> length & 1 && at <= last; at++) {
            const size_t first = table_get(&list->by_piece, (struct span){id + at, length});
            for (const struct known_entry *entry = first == NOT_FOUND ? NULL : list->entries[first]; entry;
                 entry = entry->next_pattern)
                if (fits(entry->text, id) && visit(user, entry))
                    return true;
        }
    }
    return false;
}

static void add_entry(struct known_list *list, struct span text, const char *file, size_t line)
{
    if (!text.length || table_get(&list->by_text, text) != NOT_FOUND)
        return;
    struct known_entry **entries =
        memory_grow(list->entries, list->count, &list->capacity, sizeof(struct known_entry *));
    if (!entries)
        return;
    list->entries = entries;
    struct known_entry *entry = arena_new(&list->arena, 1, sizeof *entry);
    if (!entry)
        return;
    *entry =
        (struct known_entry){.text = arena_text(&list->arena, text), .file = file, .line = line, .index = list->count};
    text = span_of(entry->text);
    entries[list->count++] = entry;
    table_put(&list->by_text, text, entry->index);
    if (strchr(entry->text, '*'))
        file_pattern(list, entry);
}

static bool add_entries(struct known_list *list, struct list_file *file, const char *path)
{
    const char *const name = arena_text(&list->arena, span_of(path));
    for (struct span line; list_file_next(file, &line);) {
        if (span_starts(line, "{\"") || span_starts(line, "[\"") || span_is(line, "{") || span_is(line, "["))
            return list_file_reject(file, "expected one test id on each line, and this is JSON");
        add_entry(list, without_comment(line), name, file->line);
    }
    return true;
}

bool known_list_read(struct known_list **list, const char *path, struct buffer *problem)
{
    if (!*list)
        *list = memory_new(1, sizeof **list);
    struct list_file file;
    const bool is_read = list_file_open(&file, path, problem) && *list && add_entries(*list, &file, path);
    list_file_close(&file);
    return is_read;
}

void known_list_free(struct known_list *list)
{
    if (!list)
        return;
    free(list->entries);
    table_free(&list->by_text);
    table_free(&list->by_piece);
    arena_free(&list->arena);
    free(list);
}
