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
    if (strchr(entry->text, '*')) {
        entry->head = span_head(text, span_find_byte(text, '*'));
        entry->tail = span_from(text, span_find_last_byte(text, '*') + 1);
        entry->next_pattern = list->patterns;
        list->patterns = entry;
    }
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
    arena_free(&list->arena);
    free(list);
}
