#include "runners/pytest/counting.h"

struct tally {
    size_t reports[STATUS_COUNT];
    size_t tests; /* without collectors */
    size_t collector_errors;
    bool hides_subtests;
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
        tally.collector_errors += item->is_collector ? item->teardown_errors : 0;
        tally.hides_subtests |= item->hides_subtests;
        tally.reports[TG_ERRORED] += item->teardown_errors;
        if (has_verdict)
            tally.reports[item_verdict(item)]++;
        else
            tally.passed_unseen += item->has_subtests || (item->errs_in_teardown && item->teardown_errors == 1);
    }
    return tally;
}

/* A module that skips itself is counted, but is no test. Under xdist, or without a header, nothing says how many there
 * were; then any skips left over are those, provided that every test was seen. Hidden subtests can skip too. */
static size_t skips_of_no_test(const struct session *session, const struct stats *stats, const struct tally *tally)
{
    const size_t declared = stats->counts[TG_SKIPPED];
    const bool spans_all = session->selected == NOT_FOUND && tally->tests && session->percent == 100 &&
                           session->first_percent == 100 / tally->tests;
    const bool saw_all =
        spans_all || (session->is_distributed && (tally->tests == session->selected || session->is_stopped));
    if (session->style == STYLE_VERBOSE && (saw_all || tally->hides_subtests) && declared > tally->reports[TG_SKIPPED])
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
    const size_t by_items =
        session->selected - tally->tests + (tally->collector_errors ? 0 : session->collection_errors);
    return all_ran && by_items < most ? by_items : most;
}

size_t session_verify(const struct session *session, const struct stats *stats, struct verification *verification)
{
    struct tally tally = tally_of(session);
    tally.reports[TG_SKIPPED] += skips_of_no_test(session, stats, &tally);
    const bool is_verbose = session->style == STYLE_VERBOSE;
    /* Even -v names a file that could not be collected only in the report, which --tb=no -rN leaves out. */
    const size_t nameless_errors = tally.collector_errors ? 0 : session->collection_errors;
    tally.reports[TG_ERRORED] += is_verbose ? nameless_errors : 0;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        /* Without -v, a kind of report is listed in full or not at all. */
        const size_t found = tally.reports[status];
        const bool must_agree = is_verbose || found > stats->counts[status] || (found && status_is_bad(status));
        if (must_agree)
            verify_count(verification, status_name(status), stats->counts[status], found);
    }
    if (is_verbose) {
        verify_count(verification, "rerun", stats->reruns, session->reruns);
        return nameless_errors;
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
