#include "input/walk.h"

#include "base/memory.h"
#include "base/path_order.h"
#include "base/table.h"
#include "input/job_archive.h"
#include "os/files.h"
#include "os/paths.h"

#include <errno.h>
#include <stdlib.h>

struct walker {
    const tg_options *options;
    walk_fn *visit;
    void *user;
    struct buffer path;
    struct table entered;
    struct arena identities;
    bool stopped;
};

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int by_numbers(const void *a, const void *b)
{
    return path_order(*(const char *const *)a, *(const char *const *)b);
}

static bool enter_once(struct walker *walker, const struct file_status *folder)
{
    uint64_t *identity = arena_new(&walker->identities, 2, sizeof *identity);
    if (!identity)
        return false;
    memcpy(identity, folder->identity, sizeof folder->identity);
    size_t *seen = table_at(&walker->entered, (struct span){(const char *)identity, 2 * sizeof *identity});
    if (!seen || *seen != NOT_FOUND)
        return false;
    *seen = 1;
    return true;
}

static void walk_folder(struct walker *walker, bool repeats_a_job);

/* A file that cannot be looked at is still visited, so that the failure to open it is reported. */
static void walk_entry(struct walker *walker, bool named_by_user, bool repeats_a_job)
{
    struct file_status status;
    const bool known = path_status(buffer_text(&walker->path), &status);
    if (known && status.kind == KIND_FOLDER) {
        if (enter_once(walker, &status))
            walk_folder(walker, repeats_a_job);
    } else if (named_by_user || (known ? status.kind == KIND_REGULAR : errno != ELOOP)) {
        walker->stopped = !walker->visit(walker->user, buffer_text(&walker->path), 0);
    }
}

/* The folder is closed before its files are read, so that a deep tree cannot use up the descriptors. */
static const char **sorted_names(struct folder *folder, const tg_options *options, struct buffer *text, size_t *count)
{
    for (const char *name; (name = folder_next(folder)); ++*count)
        buffer_add(text, (struct span){name, strlen(name) + 1});
    folder_close(folder);
    const char **names = memory_new(*count + 1, sizeof *names);
    size_t kept = 0;
    for (size_t at = 0; names && at < text->length; at += strlen(text->bytes + at) + 1)
        names[kept++] = text->bytes + at;
    *count = kept;
    if (kept)
        qsort(names, kept, sizeof *names, options->numeric_order ? by_numbers : by_bytes);
    return names;
}

/* GitHub's archive of logs may have been unpacked; see job_archive.h. */
static void walk_folder(struct walker *walker, bool repeats_a_job)
{
    struct folder *folder = folder_open(buffer_text(&walker->path));
    if (!folder) {
        const int cause = errno;
        walker->stopped = !walker->visit(walker->user, buffer_text(&walker->path), cause);
        return;
    }
    struct buffer text = {0};
    size_t count = 0;
    const char **names = sorted_names(folder, walker->options, &text, &count);
    if (!ends_folder(span_last(buffer_span(&walker->path))))
        buffer_add_byte(&walker->path, '/');
    const size_t length = walker->path.length;
    struct table jobs = {0};
    for (size_t i = 0; i < count; i++)
        if (numbered_name(span_of(names[i])).length)
            table_put(&jobs, numbered_name(span_of(names[i])), 1);
    for (size_t i = 0; i < count && !walker->stopped; i++) {
        const struct span name = span_of(names[i]);
        walker->path.length = length;
        buffer_add(&walker->path, name);
        if (!repeats_a_job || !numbered_name(name).length)
            walk_entry(walker, false, table_get(&jobs, name) != NOT_FOUND);
    }
    table_free(&jobs);
    free(names);
    buffer_free(&text);
}

void walk(const char *path, const tg_options *options, walk_fn *visit, void *user)
{
    struct walker walker = {.options = options, .visit = visit, .user = user};
    buffer_add_text(&walker.path, path);
    walk_entry(&walker, true, false);
    buffer_free(&walker.path);
    table_free(&walker.entered);
    arena_free(&walker.identities);
}
