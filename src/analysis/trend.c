#include "analysis/trend.h"

#include "base/memory.h"

#include <stdlib.h>

/* A test is slower if each of its latest passes took so many times the median of the first half of them, so many
 * seconds more, and longer than their 95th percentile. */
enum { LATEST_PASSES = 3 };
static const double slower_factor = 1.5;
static const double slower_margin = 0.25;

/* Branches and commits go by the index of their first column. */
struct step {
    size_t branch;
    size_t commit;         /* NOT_FOUND without one */
    size_t unnamed_before; /* how many earlier columns of its branch have unnamed tests */
    size_t next_whole;     /* the next column of the main branch that ran all its tests, or NOT_FOUND */
    size_t reach;          /* the last such column that runs the same suite, or 0 */
    size_t steps;          /* of a branch: how many columns it has, and how many of them have unnamed tests */
    size_t unnamed;
    bool names_a_pass;
};

struct on_commit {
    const struct track *track; /* that `red` is about */
    bool red;
};

static size_t first_with(struct table *firsts, const char *name, size_t index)
{
    size_t *first = table_at(firsts, span_of(name));
    if (first && *first == NOT_FOUND)
        *first = index;
    return first ? *first : index;
}

static void find_branches(struct step_facts *facts)
{
    struct step *steps = facts->steps;
    struct table branches = {0};
    struct table commits = {0};
    for (size_t i = 0; i < facts->history->column_count; i++) {
        const struct column *column = &facts->history->columns[i];
        steps[i].branch = first_with(&branches, column->branch, i);
        /* Nothing was fixed between the runs of one log. */
        steps[i].commit =
            column->commit || facts->history->logs == 1 ? first_with(&commits, column->commit, i) : NOT_FOUND;
        struct step *branch = &steps[steps[i].branch];
        steps[i].unnamed_before = branch->unnamed;
        branch->unnamed += column->has_unnamed;
        if (++branch->steps >= steps[facts->main_branch].steps)
            facts->main_branch = steps[i].branch;
    }
    static const char *const usual[] = {"master", "main"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (table_has(&branches, span_of(usual[i])))
            facts->main_branch = table_get(&branches, span_of(usual[i]));
    table_free(&branches);
    table_free(&commits);
}

static bool is_whole(const struct step_facts *facts, size_t index)
{
    const struct column *column = &facts->history->columns[index];
    return column->ending == COLUMN_FINISHED && !column->is_cut_short &&
           facts->steps[index].branch == facts->main_branch;
}

/* Steps may be the shards of one build, so two are known to run the same suite only if they share a test. A step that
 * names no pass cannot share one, and is taken to. */
static void find_reaches(struct step_facts *facts)
{
    const struct tg_history *history = facts->history;
    for (size_t t = 0; t < history->track_count; t++) {
        size_t last = 0;
        for (size_t c = history->tracks[t].cell_count; c-- > 0;) {
            const struct cell cell = history->tracks[t].cells[c];
            struct step *step = &facts->steps[cell.column];
            last = !last && is_whole(facts, cell.column) ? cell.column : last;
            step->reach = last > step->reach ? last : step->reach;
            step->names_a_pass |= cell.status == TG_PASSED;
        }
    }
    size_t last = 0;
    for (size_t i = history->column_count, next = NOT_FOUND; i-- > 0;) {
        facts->steps[i].next_whole = next;
        next = is_whole(facts, i) ? i : next;
        last = !last && next == i ? i : last;
        if (!facts->steps[i].names_a_pass)
            facts->steps[i].reach = last;
    }
}

struct step_facts step_facts_of(const struct tg_history *history)
{
    struct step_facts facts = {history, NULL, memory_new(history->column_count, sizeof *facts.commits), 0};
    facts.steps = facts.commits ? memory_new(history->column_count, sizeof *facts.steps) : NULL;
    if (facts.steps) {
        find_branches(&facts);
        find_reaches(&facts);
    }
    return facts;
}

void step_facts_free(struct step_facts *facts)
{
    free(facts->steps);
    free(facts->commits);
}

static int shorter_first(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

double sort_for_median(uint64_t *nanoseconds, size_t count)
{
    qsort(nanoseconds, count, sizeof *nanoseconds, shorter_first);
    const uint64_t middles = nanoseconds[(count - 1) / 2] + nanoseconds[count / 2];
    return (double)middles / 2e9;
}

double percentile_95(const uint64_t *nanoseconds, size_t count)
{
    const uint64_t high = nanoseconds[count - count / 20 - 1];
    return (double)high / 1e9;
}

/* `times` and `columns` are those of its passes, in order. */
static void find_slowdown(struct ranked_test *test, uint64_t *times, const size_t *columns, size_t count)
{
    const size_t half = count / 2;
    const double before = sort_for_median(times, half);
    const double high = percentile_95(times, half);
    size_t first = count;
    for (; first > half; first--) {
        const double seconds = (double)times[first - 1] / 1e9;
        if (seconds < before * slower_factor || seconds < before + slower_margin || seconds <= high)
            break;
    }
    test->is_slower = count - first >= LATEST_PASSES;
    if (test->is_slower)
        test->slowdown =
            (struct slowdown){columns[first], before, sort_for_median(times + count - LATEST_PASSES, LATEST_PASSES)};
}

static void time_passes(struct ranked_test *test, const struct step_facts *facts, size_t branch)
{
    const size_t fewest = 2 * (size_t)LATEST_PASSES;
    uint64_t *times = test->track->timed >= fewest ? memory_resize(NULL, test->track->timed, sizeof *times) : NULL;
    size_t *columns = times ? memory_resize(NULL, test->track->timed, sizeof *columns) : NULL;
    size_t count = 0;
    struct track_reader reader = {.track = test->track};
    for (struct track_entry entry; columns && track_read(&reader, &entry);) {
        if (entry.cell.timed && entry.cell.status == TG_PASSED && facts->steps[entry.cell.column].branch == branch) {
            times[count] = entry.nanoseconds;
            columns[count++] = entry.cell.column;
        }
    }
    if (count >= fewest)
        find_slowdown(test, times, columns, count);
    free(times);
    free(columns);
}

/* Neither a skip nor a failure that does not count says whether the test works. */
static bool is_judged(struct cell cell)
{
    return cell.red || cell.status == TG_PASSED || cell.status == TG_XPASSED;
}

/* Returns the branch that its trend is about: the main one, or else the last that ran it. */
static size_t count_results(struct ranked_test *test, const struct step_facts *facts)
{
    const struct track *track = test->track;
    size_t branch = NOT_FOUND;
    for (size_t i = 0; i < track->cell_count; i++) {
        const struct cell cell = track->cells[i];
        const struct step *step = &facts->steps[cell.column];
        test->failures += cell.red;
        test->flaky_passes += cell.flaky;
        branch = branch == facts->main_branch ? branch : step->branch;
        if (step->commit == NOT_FOUND || !is_judged(cell))
            continue;
        struct on_commit *seen = &facts->commits[step->commit];
        test->differs_on_commit |= seen->track == track && seen->red != cell.red;
        *seen = (struct on_commit){track, cell.red};
    }
    for (size_t i = 0; i < track->detail_count; i++)
        test->retries += track->details[i].retries;
    return branch;
}

/* A pass among dots has no name, and neither has an import or a fixture that works. */
static bool may_have_passed_between(const struct step_facts *facts, const struct track *track, size_t from, size_t to)
{
    const size_t unnamed = facts->steps[from].unnamed_before + facts->history->columns[from].has_unnamed;
    return facts->steps[to].unnamed_before > unnamed || (track->is_scope && facts->steps[from].next_whole < to);
}

/* Returns whether each flip came with a commit that can explain it. */
static bool follow_branch(struct ranked_test *test, const struct step_facts *facts, size_t branch)
{
    bool are_explained = true;
    const struct step *last = NULL;
    for (size_t i = 0; i < test->track->cell_count; i++) {
        const struct cell cell = test->track->cells[i];
        const struct step *step = &facts->steps[cell.column];
        if (step->branch != branch)
            continue;
        test->last_status = cell.status;
        if (!is_judged(cell))
            continue;
        const bool flipped = last && cell.red != test->failing;
        const bool broken_off =
            last && cell.red && may_have_passed_between(facts, test->track, test->until, cell.column);
        test->flips += flipped;
        are_explained &= !flipped || (step->commit != NOT_FOUND && last->commit != NOT_FOUND);
        if (!last || flipped || broken_off)
            test->since = cell.column;
        test->until = cell.column;
        test->failing = cell.red;
        last = step;
    }
    return are_explained;
}

/* One later step with fewer logs may only have lost the test's shard. */
static bool failure_is_gone(const struct step_facts *facts, size_t column)
{
    const struct step *step = &facts->steps[column];
    const struct column *columns = facts->history->columns;
    return facts->history->logs > 1 && step->branch == facts->main_branch && step->reach > column &&
           (columns[step->reach].logs >= columns[column].logs || step->reach > step->next_whole);
}

struct ranked_test trend_of(const struct track *track, const struct step_facts *facts)
{
    struct ranked_test test = {.track = track, .runs = track->cell_count, .median = UNKNOWN_TIME, .p95 = UNKNOWN_TIME};
    const size_t branch = count_results(&test, facts);
    /* One flip is a break or a fix. Two are one of each only if commits came with them. */
    const size_t most_flips = follow_branch(&test, facts, branch) ? 2 : 1;
    const bool has_failed = test.failing || test.flips;
    time_passes(&test, facts, branch);
    if (test.failing && failure_is_gone(facts, test.until)) {
        test.failing = false;
        test.outdated = !track->is_scope;
        if (track->is_scope)
            test.since = test.until = facts->steps[test.until].next_whole;
    }
    if (test.flips > most_flips || test.flaky_passes || test.differs_on_commit)
        test.trend = TREND_FLAKY;
    else if (test.failing || test.outdated)
        test.trend = test.failing ? TREND_BROKEN : TREND_GONE;
    else if (test.is_slower || has_failed)
        test.trend = test.is_slower ? TREND_SLOWER : TREND_FIXED;
    return test;
}
