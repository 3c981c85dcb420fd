#include "runners/pytest/counting.h"

struct tally {
    size_t reports[STATUS_COUNT];
    size_t tests;         /* without collectors */
    size_t passed_unseen; /* tests known only by their teardown's error; each is among the closing line's passes too */
};

static struct tally tally_of(const struct session *session)
{
    struct tally tally = {0};
    for (enum tg_status status = TG_FAILED; status <= TG_XPASSED; status++)
        tally.reports[status] = session->subtest_counts[status];
    for (size_t i = 0; i < session->item_count; i++) {
        const struct item *item = &session->items[i];
        const bool has_verdict = item_standing(item) != STANDING_NONE;
        if (item->is_gone || (!has_verdict && !item->has_subtests && !item->teardown_errors))
            continue;
        tally.tests += !item->is_collector;
        tally.reports[TG_ERRORED] += item->teardown_errors;
        if (has_verdict)
            tally.reports[item_verdict(item)]++;
        else
            tally.passed_unseen += item->has_subtests || (item->errs_in_teardown && item->teardown_errors == 1);
    }
    return tally;
}

/* A module that skips itself is counted, but is no test. xdist does not say how many there were. */
static size_t collection_skips(const struct session *session, const struct stats *stats, const struct tally *tally)
{
    const size_t declared = stats->counts[TG_SKIPPED];
    if (session->is_distributed && session->style == STYLE_VERBOSE && declared > tally->reports[TG_SKIPPED] &&
        (tally->tests == session->selected || session->is_stopped))
        return declared - tally->reports[TG_SKIPPED];
    return session->collection_skips;
}

static size_t count_unnamed(const struct session *session, const struct stats *stats, const struct tally *tally)
{
    size_t declared = 0;
    size_t seen = tally->passed_unseen;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        declared += stats->counts[status];
        seen += tally->reports[status];
    }
    const size_t most = declared > seen ? declared - seen : 0;
    /* The count of items knows better, unless some of them did not run: unnamed reports may be teardowns' too. */
    const bool all_ran = session->selected != NOT_FOUND && !session->is_stopped && session->selected >= tally->tests;
    return all_ran && session->selected - tally->tests < most ? session->selected - tally->tests : most;
}

size_t session_verify(const struct session *session, const struct stats *stats, struct verification *verification)
{
    struct tally tally = tally_of(session);
    tally.reports[TG_SKIPPED] += collection_skips(session, stats, &tally);
    const bool is_verbose = session->style == STYLE_VERBOSE;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        /* Without -v, a kind of report is listed in full or not at all. */
        const size_t found = tally.reports[status];
        const bool must_agree = is_verbose || found > stats->counts[status] || (found && status_is_bad(status));
        if (must_agree)
            verify_count(verification, status_name(status), stats->counts[status], found);
    }
    if (is_verbose) {
        verify_count(verification, "rerun", stats->reruns, session->reruns);
        return 0;
    }
    if (session->has_header && session->dots_are_clean && session->percent != NOT_FOUND && !verification->count)
        verify_count(verification, "passed", stats->counts[TG_PASSED], session->dots);
    return count_unnamed(session, stats, &tally);
}

bool session_could_close(const struct session *session, const struct stats *stats)
{
    size_t sections[SECTION_KIND_COUNT] = {0};
    for (size_t i = 0; i < session->section_count; i++)
        sections[session->sections[i].kind]++;
    if (session->style != STYLE_VERBOSE)
        return stats->counts[TG_FAILED] == sections[SECTION_FAILURE] &&
               stats->counts[TG_ERRORED] == sections[SECTION_ERROR] &&
               (!session->dots_are_clean || session->percent == NOT_FOUND || stats->counts[TG_PASSED] >= session->dots);
    const struct tally tally = tally_of(session);
    return stats->counts[TG_PASSED] == tally.reports[TG_PASSED] && stats->counts[TG_FAILED] == tally.reports[TG_FAILED];
}
