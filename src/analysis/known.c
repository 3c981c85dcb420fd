#include "analysis/known.h"

#include "analysis/rerun_name.h"
#include "base/memory.h"
#include "model/known_list.h"

#include <stdlib.h>

/* What an entry has matched, in rising order of precedence. */
enum match { MATCH_NOTHING, MATCH_SKIP, MATCH_PASS, MATCH_FAILURE };

/* `name` is terminated. After a mismatch only the latest "*" takes more text, which is enough since it stands for any
 * text. */
static bool fits(const struct known_entry *entry, struct span name)
{
    if (!span_equal(span_head(name, entry->head.length), entry->head) || !span_ends_span(name, entry->tail))
        return false;
    const char *pattern = entry->text;
    const char *text = name.start;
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

/* One test's way through the list. Without `matches`, the first entry that fits is enough. */
struct search {
    const struct known_list *list;
    unsigned char *matches;
    enum match match;
    bool is_found;
};

static bool is_open(const struct search *search, size_t entry)
{
    return search->matches ? search->matches[entry] < search->match : !search->is_found;
}

static void take_entry(struct search *search, size_t entry)
{
    if (search->matches)
        search->matches[entry] = (unsigned char)search->match;
    search->is_found = true;
}

static void search_name(struct search *search, const char *text)
{
    const struct span name = span_of(text);
    const size_t exact = table_get(&search->list->by_text, name);
    if (exact != NOT_FOUND && is_open(search, exact))
        take_entry(search, exact);
    for (const struct known_entry *entry = search->list->patterns; entry; entry = entry->next_pattern)
        if (is_open(search, entry->index) && fits(entry, name))
            take_entry(search, entry->index);
}

static bool has_failed_fixture(const struct tg_run *run, struct span owner)
{
    struct buffer name = {0};
    bool is_found = false;
    for (size_t t = 0; t < run->test_count && !is_found; t++) {
        if (run->tests[t]->status != TG_ERRORED || !rerun_is_fixture(run->tests[t]))
            continue;
        rerun_name_of_test(&name, run, run->tests[t]);
        is_found = span_equal(buffer_span(&name), owner);
    }
    buffer_free(&name);
    return is_found;
}

/* Where a fixture failed, -f ids writes its class or module in place of the tests in it. */
static void search_owners(struct search *search, const struct tg_run *run, struct span name)
{
    for (int level = 0; level < 2 && span_find_byte(name, '.') != NOT_FOUND; level++) {
        name = span_head(name, span_find_last_byte(name, '.'));
        const size_t entry = table_get(&search->list->by_text, name);
        if (entry != NOT_FOUND && is_open(search, entry) &&
            (search->match != MATCH_FAILURE || has_failed_fixture(run, name)))
            take_entry(search, entry);
    }
}

static void search_test(struct search *search, const struct tg_run *run, const struct tg_test *test)
{
    struct buffer name = {0};
    search_name(search, test->id);
    rerun_name_of_test(&name, run, test);
    if (!span_is(buffer_span(&name), test->id))
        search_name(search, buffer_text(&name));
    if (run->runner->id_style == ID_DOTTED)
        search_owners(search, run, buffer_span(&name));
    buffer_free(&name);
}

bool known_excuses(const tg_options *options, const struct tg_run *run, const struct tg_test *test)
{
    if (!options->known || run->state == TG_INCOMPLETE || !test_is_red(run, test))
        return false;
    struct search search = {.list = options->known, .match = MATCH_FAILURE};
    search_test(&search, run, test);
    return search.is_found;
}

/* pytest runs no test at all once it has failed to collect a file, unless it is told to go on. */
static bool stopped_at_collection(const struct tg_run *run)
{
    for (size_t t = 0; t < run->test_count; t++)
        if (strstr(run->tests[t]->id, "::"))
            return false;
    return run->runner->collects && !run->unnamed;
}

/* Why a run whose red tests are all excused has failed all the same, or NULL. Only the closing counts can show that
 * the runner saw no failure besides the named ones. */
static const char *other_failure(const struct tg_run *run)
{
    size_t unnamed[STATUS_COUNT];
    run_unnamed_statuses(run, unnamed);
    if (run->failure)
        return "it also failed for a reason of its own";
    if (run->state == TG_MISMATCH || (run->state == TG_UNVERIFIED && run->declared_failure))
        return "its counts do not show that nothing else failed";
    if (unnamed[TG_FAILED] || unnamed[TG_ERRORED] || (unnamed[TG_XPASSED] && run->runner->xpass_fails))
        return "it has failures that the log does not name";
    if (stopped_at_collection(run))
        return "it stopped before any test ran";
    return run->stopped_early ? "it stopped early, so other tests may not have run" : NULL;
}

bool known_excuses_run(const tg_options *options, const struct tg_run *run)
{
    struct totals totals = {0};
    known_add_to_totals(&totals, options, run);
    return totals.excused_runs;
}

void known_add_to_totals(struct totals *totals, const tg_options *options, const struct tg_run *run)
{
    const size_t earlier_red = totals->red;
    totals_add_run(totals, run);
    size_t excused = 0;
    for (size_t t = 0; options->known && t < run->test_count; t++)
        excused += known_excuses(options, run, run->tests[t]);
    totals->excused += excused;
    totals->excused_runs += excused && excused == totals->red - earlier_red && !other_failure(run);
}

struct totals known_totals(const tg_options *options, const struct tg_report *report)
{
    struct totals totals = {0};
    for (size_t r = 0; r < report->runs.count; r++)
        known_add_to_totals(&totals, options, report->runs.items[r]);
    return totals;
}

void known_usage_add(struct known_usage *usage, const struct tg_run *run, const struct totals *totals)
{
    const struct known_list *list = usage->options->known;
    if (totals->excused && totals->excused == totals->red && !totals->excused_runs)
        diagnose(usage->options, TG_SEVERITY_WARNING, run->source, run->line,
                 "%s run %zu is not excused, although its failing tests are known: %s", run->runner->name, run->number,
                 other_failure(run));
    if (!list || !list->count)
        return;
    if (!usage->matches)
        usage->matches = memory_new(list->count, 1);
    usage->has_unnamed |= run->unnamed > 0;
    for (size_t t = 0; usage->matches && t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        const bool passed = test->status == TG_PASSED || test->status == TG_XPASSED;
        struct search search = {list, usage->matches, passed ? MATCH_PASS : MATCH_SKIP, false};
        if (test_is_red(run, test) || test_is_flaky(test))
            search.match = MATCH_FAILURE;
        search_test(&search, run, test);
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
