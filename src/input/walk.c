#include "input/walk.h"

#include "base/memory.h"
#include "base/table.h"
#include "input/job_archive.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

struct walker {
    const tg_options *options;
    walk_fn *visit;
    void *user;
    struct buffer path;
    struct table entered;
    struct arena identities;
    bool stopped;
};

static int by_bytes(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static struct span take_digits(const char **text)
{
    *text += strspn(*text, "0");
    const struct span digits = {*text, strspn(*text, "0123456789")};
    *text += digits.length;
    return digits;
}

/* 2.log comes before 10.log. Numbers are compared as text, so they may be of any length. */
static int by_numbers(const struct dirent **a, const struct dirent **b)
{
    const char *left = (*a)->d_name;
    const char *right = (*b)->d_name;
    int order = 0;
    while (!order && (*left || *right)) {
        if (is_digit(*left) && is_digit(*right)) {
            const struct span x = take_digits(&left);
            const struct span y = take_digits(&right);
            order = x.length == y.length ? memcmp(x.start, y.start, x.length) : x.length < y.length ? -1 : 1;
        } else {
            order = (unsigned char)*left++ - (unsigned char)*right++;
        }
    }
    return order ? order : by_bytes(a, b);
}

static int is_child(const struct dirent *entry)
{
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static bool enter_once(struct walker *walker, const struct stat *folder)
{
    uint64_t *identity = arena_new(&walker->identities, 2, sizeof *identity);
    if (!identity)
        return false;
    identity[0] = folder->st_dev;
    identity[1] = folder->st_ino;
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
    struct stat status;
    const bool known = stat(buffer_text(&walker->path), &status) == 0;
    if (known && S_ISDIR(status.st_mode)) {
        if (enter_once(walker, &status))
            walk_folder(walker, repeats_a_job);
    } else if (named_by_user || (known ? S_ISREG(status.st_mode) : errno != ELOOP)) {
        walker->stopped = !walker->visit(walker->user, buffer_text(&walker->path), 0);
    }
}

/* GitHub's archive of logs may have been unpacked; see job_archive.h. */
static void walk_folder(struct walker *walker, bool repeats_a_job)
{
    struct dirent **entries = NULL;
    const int count =
        scandir(buffer_text(&walker->path), &entries, is_child, walker->options->numeric_order ? by_numbers : by_bytes);
    if (count < 0) {
        const int cause = errno;
        walker->stopped = !walker->visit(walker->user, buffer_text(&walker->path), cause);
        return;
    }
    if (span_last(buffer_span(&walker->path)) != '/')
        buffer_add_byte(&walker->path, '/');
    const size_t length = walker->path.length;
    struct table jobs = {0};
    for (int i = 0; i < count; i++)
        if (numbered_name(span_of(entries[i]->d_name)).length)
            table_put(&jobs, numbered_name(span_of(entries[i]->d_name)), 1);
    for (int i = 0; i < count && !walker->stopped; i++) {
        const struct span name = span_of(entries[i]->d_name);
        walker->path.length = length;
        buffer_add(&walker->path, name);
        if (!repeats_a_job || !numbered_name(name).length)
            walk_entry(walker, false, table_get(&jobs, name) != NOT_FOUND);
    }
    table_free(&jobs);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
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
