#include "analysis/known.h"

#include "analysis/rerun_name.h"
#include "base/memory.h"
#include "model/known_list.h"

#include <stdlib.h>

/* What an entry has matched, in rising order of precedence. */
enum match { MATCH_NOTHING, MATCH_SKIP, MATCH_PASS, MATCH_FAILURE };

/* One test's way through the list. Without `matches`, the first entry that fits is enough. */
struct search {
    const struct known_list *list;
    const struct tg_run *run;
    unsigned char *matches;
    enum match match;
};

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Returns whether the search is over. */
static bool take_entry(const struct search *search, size_t entry)
{
    if (search->matches && search->matches[entry] < search->match)
        search->matches[entry] = (unsigned char)search->match;
    return !search->matches;
}

/* An entry that is exactly a test's id means that test alone. */
static bool take_pattern(void *user, const struct known_entry *entry)
{
    const struct search *search = user;
    const struct tg_run *run = search->run;
    const bool is_an_id =
        run->starred_count && bsearch(&entry->text, run->starred_ids, run->starred_count, sizeof(char *), by_text);
    return !is_an_id && take_entry(search, entry->index);
}

static bool search_name(struct search *search, const char *name)
{
    const size_t exact = table_get(&search->list->by_text, span_of(name));
    return (exact != NOT_FOUND && take_entry(search, exact)) ||
           known_list_match(search->list, name, take_pattern, search);
}

/* What -f ids writes for the test, unless that is its id, or a file that holds other tests too. Else NULL. */
static const char *other_name(struct buffer *name, const struct tg_run *run, const struct tg_test *test)
{
    rerun_name_of_test(name, run, test);
    return rerun_name_is_file(name, test) || span_is(buffer_span(name), test->id) ? NULL : buffer_text(name);
}

static bool search_test(struct search *search, const struct tg_test *test)
{
    if (search_name(search, test->id))
        return true;
    struct buffer scratch = {0};
    const char *const name = other_name(&scratch, search->run, test);
    const bool is_found = name && search_name(search, name);
    buffer_free(&scratch);
    return is_found;
}

bool known_excuses(const tg_options *options, const struct tg_run *run, const struct tg_test *test)
{
    return options->known && run->state != TG_INCOMPLETE && test_is_red(run, test) &&
           search_test(&(struct search){.list = options->known, .run = run}, test);
}

void known_note_starred_ids(struct tg_run *const *runs, size_t count, struct arena *arena)
{
    size_t most = 0;
    for (size_t r = 0; r < count; r++)
        for (size_t t = 0; t < runs[r]->test_count; t++)
            most += strchr(runs[r]->tests[t]->id, '*') ? 2 : 0;
    const char **ids = most ? arena_new(arena, most, sizeof(char *)) : NULL;
    if (!ids)
        return;
    struct buffer scratch = {0};
    size_t found = 0;
    for (size_t r = 0; r < count; r++) {
        for (size_t t = 0; t < runs[r]->test_count; t++) {
            const struct tg_test *test = runs[r]->tests[t];
            if (!strchr(test->id, '*'))
                continue;
            ids[found++] = test->id;
            if (other_name(&scratch, runs[r], test))
                ids[found++] = arena_text(arena, buffer_span(&scratch));
        }
    }
    buffer_free(&scratch);
    qsort(ids, found, sizeof(char *), by_text);
    for (size_t r = 0; r < count; r++) {
        runs[r]->starred_ids = ids;
        runs[r]->starred_count = found;
    }
}

void known_usage_add(struct known_usage *usage, const struct tg_run *run)
{
    const struct known_list *list = usage->options->known;
    if (!list || !list->count)
        return;
    if (!usage->matches)
        usage->matches = memory_new(list->count, 1);
    usage->has_unnamed |= run->unnamed > 0;
    for (size_t t = 0; usage->matches && t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        const bool passed = test->status == TG_PASSED || test->status == TG_XPASSED;
        struct search search = {list, run, usage->matches, passed ? MATCH_PASS : MATCH_SKIP};
        if (status_is_bad(test->status) || test_is_red(run, test) || test_is_flaky(test))
            search.match = MATCH_FAILURE;
        search_test(&search, test);
    }
}

void known_usage_warn(const struct known_usage *usage)
{
    const struct known_list *list = usage->options->known;
    for (size_t i = 0; usage->matches && i < list->count; i++) {
        const struct known_entry *entry = list->entries[i];
        if (usage->matches[i] == MATCH_PASS)
            diagnose(usage->options, TG_SEVERITY_WARNING, entry->file, entry->line, "this known failure now passes: %s",
                     entry->text);
        else if (usage->matches[i] == MATCH_NOTHING)
            diagnose(usage->options, TG_SEVERITY_WARNING, entry->file, entry->line,
                     "this known failure matches no test%s: %s",
                     usage->has_unnamed ? ", unless it is among the unnamed ones" : "", entry->text);
    }
}

void known_usage_free(struct known_usage *usage)
{
    free(usage->matches);
    usage->matches = NULL;
}
