#include "cli/parts.h"

#include "cli/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define COMMENT "<!-- part %zu, written by testglean -->\n"

enum { LONGEST_NUMBER = 20 };

static const char *extension_of(const char *path)
{
    const char *const name = base_name(path);
    const char *const dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

char *part_path(const char *report, size_t number)
{
    const char *const extension = extension_of(report);
    const size_t size = strlen(report) + sizeof "-" + LONGEST_NUMBER;
    char *path = malloc(size);
    if (path)
        snprintf(path, size, "%.*s-%zu%s", (int)(extension - report), report, number, extension);
    return path;
}

void part_write_comment(FILE *stream, size_t number)
{
    fprintf(stream, COMMENT, number);
}

static bool ends_with_comment(const char *path, size_t number)
{
    char comment[sizeof COMMENT + LONGEST_NUMBER];
    char end[sizeof comment];
    const size_t length = (size_t)snprintf(comment, sizeof comment, COMMENT, number);
    FILE *stream = fopen(path, "r");
    if (!stream)
        return false;
    const bool has_end = fseek(stream, -(long)length, SEEK_END) == 0 && fread(end, 1, length, stream) == length;
    fclose(stream);
    return has_end && memcmp(end, comment, length) == 0;
}

static bool add_if_part(struct old_parts *parts, const char *report, const char *name)
{
    const size_t stem = (size_t)(extension_of(report) - base_name(report));
    if (strncmp(name, base_name(report), stem) != 0 || name[stem] != '-')
        return true;
    struct old_part part = {.number = strtoul(name + stem + 1, NULL, 10)};
    char *path = part_path(report, part.number);
    bool has_memory = path != NULL;
    if (path && strcmp(base_name(path), name) == 0 && path_status(path, &part.status) &&
        part.status.kind == KIND_REGULAR) {
        part.is_ours = ends_with_comment(path, part.number);
        struct old_part *items = realloc(parts->items, (parts->count + 1) * sizeof *items);
        has_memory = items != NULL;
        if (items) {
            items[parts->count++] = part;
            parts->items = items;
        }
    }
    free(path);
    return has_memory;
}

bool old_parts_find(struct old_parts *parts, const char *report)
{
    char *path = path_beside(report, ".");
    bool has_memory = path != NULL;
    struct folder *folder = path ? folder_open(path) : NULL;
    free(path);
    if (!folder)
        return has_memory;
    for (const char *name; has_memory && (name = folder_next(folder));)
        has_memory = add_if_part(parts, report, name);
    folder_close(folder);
    return has_memory;
}

bool old_parts_note_input(struct old_parts *parts, const struct file_status *file)
{
    bool is_ours = false;
    for (size_t i = 0; i < parts->count; i++) {
        struct old_part *part = &parts->items[i];
        if (is_same_file(&part->status, file)) {
            part->is_input = !part->is_ours;
            is_ours |= part->is_ours;
        }
    }
    return is_ours;
}

bool old_parts_have_input(const struct old_parts *parts, size_t number)
{
    for (size_t i = 0; i < parts->count; i++)
        if (parts->items[i].number == number)
            return parts->items[i].is_input;
    return false;
}

bool old_parts_remove(const struct old_parts *parts, const char *report, size_t last)
{
    int cause = 0;
    for (size_t i = 0; i < parts->count; i++) {
        if (!parts->items[i].is_ours || parts->items[i].number <= last)
            continue;
        char *path = part_path(report, parts->items[i].number);
        if (!path || (unlink(path) != 0 && errno != ENOENT))
            cause = errno;
        free(path);
    }
    errno = cause;
    return !cause;
}

void old_parts_free(struct old_parts *parts)
{
    free(parts->items);
    *parts = (struct old_parts){0};
}
