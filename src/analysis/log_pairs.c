#include "analysis/log_pairs.h"

/* How far above its logs' common folder a root is looked for. */
enum { MOST_LEVELS = 16 };

/* Every source of a report, with repeats. */
struct sources {
    const struct tg_report *report;
    size_t run;
    const struct empty_log *empty_log;
    bool by_stored_file;
};

static struct span whole_path(bool by_stored_file, const char *source, const char *stored_in)
{
    return span_of(by_stored_file && stored_in ? stored_in : source);
}

static struct sources sources_of(const struct tg_report *report, const struct log_paths *paths)
{
    return (struct sources){report, 0, report->empty_logs, paths->by_stored_file};
}

static bool next_source(struct sources *sources, struct span *source)
{
    if (sources->run < sources->report->runs.count) {
        const struct tg_run *run = sources->report->runs.items[sources->run++];
        *source = whole_path(sources->by_stored_file, run->source, run->stored_in);
        return true;
    }
    if (!sources->empty_log)
        return false;
    *source = whole_path(sources->by_stored_file, sources->empty_log->source, sources->empty_log->stored_in);
    sources->empty_log = sources->empty_log->next;
    return true;
}

/* With its last slash; empty if there is none. */
static struct span folder_of(struct span path)
{
    return span_head(path, span_find_last_byte(path, '/') + 1);
}

static struct span common_folder(const struct tg_report *report, const struct log_paths *paths)
{
    struct sources sources = sources_of(report, paths);
    struct span common = NO_SPAN;
    next_source(&sources, &common);
    for (struct span source; next_source(&sources, &source);) {
        size_t same = 0;
        while (same < common.length && common.start[same] == span_at(source, same))
            same++;
        common.length = same;
    }
    return folder_of(common);
}

static void set_root(struct log_paths *paths, const struct tg_report *report, size_t root)
{
    table_free(&paths->numbers);
    paths->root = root;
    struct sources sources = sources_of(report, paths);
    for (struct span source; next_source(&sources, &source);) {
        const size_t next = paths->numbers.count;
        size_t *number = table_at(&paths->numbers, span_from(source, root));
        if (number && *number == NOT_FOUND)
            *number = next;
    }
}

static size_t count_shared(const struct tg_report *report, size_t root, const struct log_paths *other)
{
    struct table shared = {0};
    struct sources sources = sources_of(report, other);
    for (struct span source; next_source(&sources, &source);)
        if (table_get(&other->numbers, span_from(source, root)) != NOT_FOUND)
            table_put(&shared, span_from(source, root), 0);
    const size_t count = shared.count;
    table_free(&shared);
    return count;
}

struct root {
    size_t length;
    size_t shared; /* how many paths below it the other report has too */
};

/* When "new" holds only "linux/a.log" and "old" also "mac/a.log", the common folder of "new" lies below its root. So of
 * the folders above that one, the root is the highest that gives the most paths that the other report has. */
static struct root best_root(const struct tg_report *report, const struct log_paths *other)
{
    struct span folder = common_folder(report, other);
    struct root best = {folder.length, count_shared(report, folder.length, other)};
    for (size_t level = 0; level < MOST_LEVELS && span_chop(&folder, "/"); level++) {
        folder = folder_of(folder);
        const size_t shared = count_shared(report, folder.length, other);
        if (shared && shared >= best.shared)
            best = (struct root){folder.length, shared};
    }
    return best;
}

static bool has_namesakes(const struct tg_report *report)
{
    struct table first_run = {0};
    bool is_found = false;
    for (size_t r = 0; r < report->runs.count && !is_found; r++) {
        const struct tg_run *run = report->runs.items[r];
        size_t *first = run->stored_in ? table_at(&first_run, span_of(run->source)) : NULL;
        if (first && *first == NOT_FOUND)
            *first = r;
        is_found = first && strcmp(report->runs.items[*first]->stored_in, run->stored_in) != 0;
    }
    table_free(&first_run);
    return is_found;
}

void log_paths_find(struct log_paths *old_paths, const struct tg_report *before, struct log_paths *new_paths,
                    const struct tg_report *after)
{
    old_paths->by_stored_file = new_paths->by_stored_file = has_namesakes(before) || has_namesakes(after);
    set_root(old_paths, before, common_folder(before, old_paths).length);
    set_root(new_paths, after, common_folder(after, new_paths).length);
    const struct root old_root = best_root(before, new_paths);
    const struct root new_root = best_root(after, old_paths);
    if (old_root.length < old_paths->root && old_root.shared >= new_root.shared)
        set_root(old_paths, before, old_root.length);
    else if (new_root.length < new_paths->root)
        set_root(new_paths, after, new_root.length);
}

struct span log_path(const struct log_paths *paths, const char *source, const char *stored_in)
{
    return span_from(whole_path(paths->by_stored_file, source, stored_in), paths->root);
}

void log_paths_free(struct log_paths *paths)
{
    table_free(&paths->numbers);
}
