/* The closing counts: reading them, holding the results against them, and counting the tests that nothing names. */
#include "runners/pytest/plugins/plugins.h"

/* Gives the singular and the plural one key, but no key twice. */
static void respell(struct counts *counts, const char *spelling, const char *key)
{
    struct count_word *found = NULL;
    for (struct count_word *word = counts->words; word < counts->words + counts->word_count; word++) {
        if (span_is(word->word, key))
            return;
        found = span_is(word->word, spelling) ? word : found;
    }
    if (found)
        found->word = span_of(key);
}

struct counts pytest_counts(struct assembly *assembly, const struct range *range)
{
    /* Whether a subtest's failure or skip counts under a word of its own depends on the version. */
    static const struct count_meaning meanings[] = {{"passed", TG_PASSED},
                                                    {"failed", TG_FAILED},
                                                    {"error", TG_ERRORED},
                                                    {"errors", TG_ERRORED},
                                                    {"skipped", TG_SKIPPED},
                                                    {"xfailed", TG_XFAILED},
                                                    {"xpassed", TG_XPASSED},
                                                    {"subtests failed", TG_FAILED},
                                                    {"subtests skipped", TG_SKIPPED},
                                                    {"subtests xfailed", TG_XFAILED},
                                                    {"subtests xpassed", TG_XPASSED},
                                                    {NULL, TG_PASSED}};
    struct counts counts = counts_read(assembly, range, meanings);
    respell(&counts, "errors", "error");
    respell(&counts, "warning", "warnings");
    counts.has_failed = counts_bad(&counts);
    return counts;
}

bool pytest_is_unknown_count(struct span word)
{
    static const char *const endings[] = {"passed",   "failed", "error",   "skipped",   "deselected",
                                          "warnings", "rerun",  "retried", "collected", "deselected)"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++)
        if (span_ends(word, endings[i]))
            return false;
    return true;
}

struct tally {
    size_t tests; /* without files */
    size_t file_errors;
    size_t passed_unseen; /* tests known only by a subtest or their teardown's error; each is among the passes too */
    bool hides_subtests;
};

static struct tally tally_of(const struct session *session)
{
    struct tally tally = {0};
    for (size_t i = 0; i < session->builder->test_count; i++) {
        const struct execution *execution = &session->executions[i];
        if (!execution->has_report)
            continue;
        tally.tests += !execution->is_file;
        tally.file_errors += execution->is_file ? execution->errors : 0;
        tally.hides_subtests |= execution->hides_subtests;
        tally.passed_unseen +=
            i >= session->named && (!execution->has_result ? execution->has_subtests
                                                           : execution->errs_in_teardown && execution->errors == 1 &&
                                                                 session->builder->tests[i]->status == TG_ERRORED &&
                                                                 !execution->has_other_result);
    }
    return tally;
}

/* A module that skips itself is counted, but has no line. In a parallel run, or without a header, nothing says how many
 * there were; then any skips left over are those, provided that every test was seen. Hidden subtests can skip too. */
static size_t skips_without_line(const struct session *session, const struct tally *tally)
{
    const size_t declared = session->counts.statuses[TG_SKIPPED];
    const bool spans_all = session->selected == NOT_FOUND && tally->tests && session->percent == 100 &&
                           session->first_percent == 100 / tally->tests;
    const bool saw_all =
        spans_all || (session->is_parallel && (tally->tests == session->selected || session->is_stopped));
    if (!(saw_all || tally->hides_subtests) || declared <= session->found[TG_SKIPPED] + session->collected[TG_SKIPPED])
        return session->collected[TG_SKIPPED];
    return declared - session->found[TG_SKIPPED];
}

/* Even -v names a file that could not be collected only in the report, which --tb=no -rN leaves out. */
static void compare_verbose(struct session *session, const struct tally *tally, struct verification *verification)
{
    const struct counts *counts = &session->counts;
    const size_t skips = session->is_sugar ? 0 : skips_without_line(session, tally);
    const size_t errors = tally->file_errors ? 0 : session->collected[TG_ERRORED];
    const size_t retries = counts_of_word(counts, "rerun") + counts_of_word(counts, "retried");
    session->found[TG_SKIPPED] += skips;
    session->found[TG_ERRORED] += session->is_sugar ? 0 : errors;
    session->found[TG_PASSED] += session->is_sugar ? tally->passed_unseen : 0;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        verify_count(verification, status_name(status), counts->statuses[status], session->found[status]);
    /* An id without a result may be output, but no test ran before the first. */
    if (!verification->count && tally->tests && session->named && session->has_header && !session->is_parallel &&
        !session->is_sugar && !session->executions[0].has_report)
        verify_count(verification, "tests", tally->tests, tally->tests + 1);
    /* Under sugar, a test that fails in the end loses the line that showed its retries. */
    verify_count(verification, "rerun", retries,
                 session->is_sugar && counts->has_failed && session->retries < retries ? retries : session->retries);
    builder_add_unnamed(session->builder, NULL, TG_SKIPPED,
                        tally->hides_subtests || session->is_sugar ? session->collected[TG_SKIPPED] : skips);
    builder_add_unnamed(session->builder, NULL, TG_ERRORED, errors);
}

static size_t count_unnamed(const struct session *session, const struct tally *tally)
{
    size_t declared = 0;
    size_t seen = tally->passed_unseen;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        declared += session->counts.statuses[status];
        seen += session->found[status];
    }
    const size_t most = declared > seen ? declared - seen : 0;
    /* The count of collected tests knows better, unless some did not run: unnamed reports may be teardowns' too. */
    const bool all_ran = session->selected != NOT_FOUND && !session->is_stopped && session->selected >= tally->tests &&
                         !session->is_parallel;
    const size_t by_collection = session->selected - tally->tests + session->collected[TG_SKIPPED] +
                                 (tally->file_errors ? 0 : session->collected[TG_ERRORED]);
    const size_t by_workers = session->is_parallel && session->selected != NOT_FOUND && !session->is_stopped &&
                                      session->selected >= tally->tests && !session->counts.statuses[TG_SKIPPED]
                                  ? session->selected - tally->tests
                                  : most;
    return all_ran && by_collection < most ? by_collection : by_workers < most ? by_workers : most;
}

/* Leaves only the dots of unnamed tests. False if a named one has none. */
static bool remove_named(struct session *session)
{
    struct table by_file = {0};
    for (size_t i = 0; i < session->file_count; i++) {
        size_t *first = table_at(&by_file, session->files[i].file);
        for (size_t status = 0; first && *first != NOT_FOUND && status < STATUS_COUNT; status++) {
            session->files[*first].statuses[status] += session->files[i].statuses[status];
            session->files[i].statuses[status] = 0;
        }
        if (first && *first == NOT_FOUND)
            *first = i;
    }
    bool all_have_dots = true;
    for (size_t i = 0; all_have_dots && i < session->builder->test_count; i++) {
        const struct tg_test *test = session->builder->tests[i];
        if (!test || session->executions[i].is_file || !session->executions[i].has_report)
            continue;
        const size_t file = table_get(&by_file, span_head(span_of(test->id), span_find(span_of(test->id), 0, "::")));
        size_t *statuses = file == NOT_FOUND ? NULL : session->files[file].statuses;
        all_have_dots = statuses && statuses[test->status]--;
        /* An error in teardown is a second letter. */
        if (all_have_dots && session->executions[i].errs_in_teardown)
            all_have_dots = statuses[test->status == TG_ERRORED ? TG_PASSED : TG_ERRORED]--;
    }
    table_free(&by_file);
    return all_have_dots;
}

/* Says which files they are in, if the dots account for them exactly. */
static void add_unnamed_by_file(struct session *session, size_t unnamed)
{
    struct builder *builder = session->builder;
    const bool skipped_only_files =
        session->style == STYLE_UNKNOWN && !builder->test_count && unnamed == session->counts.statuses[TG_SKIPPED];
    if (skipped_only_files) {
        builder_add_unnamed(builder, NULL, TG_SKIPPED, unnamed);
        return;
    }
    size_t total = session->collected[TG_SKIPPED];
    const bool has_files = builder->run->state == TG_VERIFIED && session->file_count &&
                           !session->death.dots_are_mixed && remove_named(session);
    for (size_t i = 0; has_files && i < session->file_count * STATUS_COUNT; i++)
        total += session->files[i / STATUS_COUNT].statuses[i % STATUS_COUNT];
    if (!has_files || total != unnamed) {
        builder->run->unnamed = unnamed;
        return;
    }
    for (const struct file_dots *dots = session->files; dots < session->files + session->file_count; dots++) {
        const char *const file = arena_text(builder->assembly->arena, dots->file);
        for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
            builder_add_unnamed(builder, file, status, dots->statuses[status]);
    }
    builder_add_unnamed(builder, NULL, TG_SKIPPED, session->collected[TG_SKIPPED]);
}

/* Without -v, a kind of report is listed in full or not at all. */
static void compare_dots(const struct session *session, struct verification *verification)
{
    const size_t *declared = session->counts.statuses;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++)
        if (session->found[status] > declared[status] || (session->found[status] && status_is_bad(status)))
            verify_count(verification, status_name(status), declared[status], session->found[status]);
    /* A session that has died within a test's output shows no dots, or too few. */
    const bool can_count = session->percent != NOT_FOUND || (session->range->is_trial && !session->is_sugar);
    if (session->has_header && can_count && !session->death.dots_are_mixed && !verification->count)
        verify_count(verification, "passed", declared[TG_PASSED], session->death.dots[TG_PASSED]);
}

/* A word may mean failure unless the known ones account for every test. */
static void doubt_unknown_counts(struct session *session)
{
    struct builder *builder = session->builder;
    size_t known = 0;
    for (size_t status = 0; status < STATUS_COUNT; status++)
        known += session->counts.statuses[status];
    for (size_t i = 0; i < session->counts.word_count && (session->selected == NOT_FOUND || known < session->selected);
         i++)
        if (pytest_is_unknown_count(session->counts.words[i].word))
            builder->run->doubt =
                assembly_sentence(builder->assembly, "the closing line counts %zu %.*s, which may mean failure",
                                  session->counts.words[i].count, REASON_ARGUMENTS(session->counts.words[i].word));
}

void pytest_compare(struct session *session)
{
    struct builder *builder = session->builder;
    const struct tally tally = tally_of(session);
    struct verification verification = {0};
    if (session->is_sugar)
        sugar_correct_counts(session, tally.file_errors);
    if (session->style == STYLE_VERBOSE)
        compare_verbose(session, &tally, &verification);
    else
        compare_dots(session, &verification);
    /* pytest counts whatever it prints under FAILURES or ERRORS, so this closing line is another session's. */
    if (session->has_main_parts && session->bad_titles.count && !session->counts.has_failed) {
        verify_count(&verification, "failures and errors", 0, session->bad_titles.count);
        builder->run->declared_failure = true;
    }
    builder_declare(builder, &session->counts);
    builder_conclude(builder, &verification);
    if (session->style != STYLE_VERBOSE)
        add_unnamed_by_file(session, count_unnamed(session, &tally));
    doubt_unknown_counts(session);
}

/* Under -qq the dots are the only count that there is. An "E" may be a test's second letter, and then they count none.
 */
void pytest_count_dots_as_unnamed(struct session *session)
{
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED && !session->death.dots[TG_ERRORED]; status++)
        if (session->death.dots[status] > session->found[status])
            builder_add_unnamed(session->builder, NULL, status, session->death.dots[status] - session->found[status]);
}
