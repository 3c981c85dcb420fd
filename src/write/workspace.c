#include "write/workspace.h"

#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_FOLDER = 4096 };

static bool is_absolute(struct span path)
{
    return span_starts_among(path, "/\\") || (is_letter(span_at(path, 0)) && span_at(path, 1) == ':');
}

/* Adds each name of `path` with a slash after it. "." adds nothing, and ".." takes the last name away. */
static void add_names(struct buffer *out, struct span path)
{
    while (path.length) {
        size_t end = 0;
        while (end < path.length && path.start[end] != '/' && path.start[end] != '\\')
            end++;
        const struct span name = span_head(path, end);
        const struct span so_far = span_head(buffer_span(out), out->length - 1);
        if (span_is(name, "..") && so_far.length && !span_ends(so_far, "..")) {
            out->length = span_find_last_byte(so_far, '/') + 1;
        } else if (!span_is(name, ".") && (name.length || !out->length)) {
            buffer_add(out, name);
            buffer_add_byte(out, '/');
        }
        path = span_from(path, end + 1);
    }
}

static struct buffer names_of(const char *path)
{
    struct buffer names = {0};
    add_names(&names, span_of(path));
    return names;
}

static bool lies_in(const struct buffer *path, const struct buffer *folder)
{
    return folder->length && span_equal(span_head(buffer_span(path), folder->length), buffer_span(folder));
}

static void join(struct buffer *out, const struct buffer *folder, const char *file)
{
    buffer_set(out, buffer_span(folder));
    add_names(out, span_of(file));
    out->length -= out->length > 0;
}

/* pytest names its rootdir, but prints paths from the folder it was started in, which may lie above or below that. */
static void find_file(struct buffer *out, const struct buffer *workspace, const char *rootdir, const char *file)
{
    char folder[LONGEST_FOLDER];
    struct buffer here = names_of(getcwd(folder, sizeof folder));
    struct buffer root = names_of(rootdir);
    const struct buffer *candidates[] = {&here, &root, workspace};
    join(out, &here, file);
    if (!lies_in(out, &root)) {
        candidates[0] = &root;
        candidates[1] = &here;
    }
    const struct buffer *chosen = NULL;
    for (size_t i = 0; i < sizeof candidates / sizeof(struct buffer *); i++) {
        join(out, candidates[i], file);
        const bool exists = lies_in(candidates[i], workspace) && access(buffer_text(out), F_OK) == 0;
        if (exists || (!chosen && lies_in(candidates[i], workspace)))
            chosen = candidates[i];
        if (exists)
            break;
    }
    join(out, chosen ? chosen : workspace, file);
    buffer_free(&here);
    buffer_free(&root);
}

void workspace_path(struct buffer *out, const struct tg_run *run, const char *file)
{
    struct buffer workspace = names_of(getenv("GITHUB_WORKSPACE"));
    if (workspace.length && !is_absolute(span_of(file)))
        find_file(out, &workspace, run->directory, file);
    else
        join(out, &(struct buffer){0}, file);
    if (lies_in(out, &workspace)) {
        out->length -= workspace.length;
        memmove(out->bytes, out->bytes + workspace.length, out->length);
    }
    buffer_free(&workspace);
}
