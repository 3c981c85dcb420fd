#include "runners/pytest/listings.h"

#include "runners/pytest/node.h"
#include "runners/traceback.h"

enum { MOST_SPLITS_TRIED = 16, LONGEST_LISTING = 1 << 17, LONGEST_LISTED_DETAILS = 2048 };

bool listing_read_summary(struct session *session, const struct line *line)
{
    struct outcome outcome;
    /* A cut line may end within the id. */
    if (line->unfinished && !span_contains(line->text, " - ") && session->has_header)
        return false;
    if (!outcome_take_word(line->text, &outcome) && outcome_find_plugin_word(line->text, &outcome) == NOT_FOUND)
        return false;
    struct span text = outcome.after;
    if (outcome.kind == OUTCOME_SUBTEST && span_at(text, 0) != ' ')
        text = node_after_subtest(text);
    if (!span_skip(&text, " ") || span_starts(text, "("))
        return false;
    struct listing listing = {.line = line->number, .status = outcome.status, .duration = outcome.duration};
    listing.kind = outcome.kind == OUTCOME_SUBTEST ? LISTING_SUBTEST
                   : outcome.kind == OUTCOME_RERUN ? LISTING_RERUN
                                                   : LISTING_OUTCOME;
    struct span rest = text;
    if (outcome.status == TG_SKIPPED && span_skip(&rest, "[") && span_take_count(&rest, &listing.count) &&
        span_skip(&rest, "] ")) {
        listing.kind = LISTING_SKIPS;
        text = rest;
    }
    listing.text = arena_text(session->gleaning->arena, span_head_utf8(span_trim_end(text), LONGEST_LISTING));
    session_add_listing(session, listing);
    return true;
}

/* "0.52s call     id" */
bool listing_read_duration(struct session *session, const struct line *line)
{
    struct span text = line->text;
    struct listing listing = {.line = line->number, .kind = LISTING_DURATION};
    if (!span_take_decimal(&text, &listing.duration) || !span_skip(&text, "s "))
        return false;
    listing.phase = span_skip(&text, "setup ")      ? 1
                    : span_skip(&text, "call ")     ? 2
                    : span_skip(&text, "teardown ") ? 4
                                                    : 0;
    listing.text = arena_text(session->gleaning->arena, span_trim(text));
    return listing.phase && session_add_listing(session, listing);
}

static bool is_known(struct session *session, const struct table *titles, struct span id)
{
    if (session_find(session, id))
        return true;
    node_title(&session->gleaning->scratch, id);
    return table_get(titles, buffer_span(&session->gleaning->scratch)) != NOT_FOUND;
}

/* Parameters can hold " - " too, so an id that was seen elsewhere decides where the message starts. */
static size_t id_length(struct session *session, const struct table *titles, struct span text)
{
    size_t at = 0;
    for (int tries = 0; tries < MOST_SPLITS_TRIED && at < text.length; tries++) {
        at = span_head(text, span_find(text, at + 1, " - ")).length;
        if (is_known(session, titles, span_head(text, at)))
            return at;
    }
    at = 0;
    struct span path;
    for (int tries = 0; tries < MOST_SPLITS_TRIED && at < text.length; tries++) {
        at = span_head(text, span_find(text, at + 1, " - ")).length;
        const struct span id = span_head(text, at);
        if (!node_path(id, &path) || (node_is_whole(id) && (node_length(id) == at || !span_ends(path, ".py"))))
            return at;
    }
    return node_length(text);
}

static void apply_message(struct gleaning *gleaning, struct tg_test *test, enum tg_status status, struct span message)
{
    struct span type;
    if (!message.length)
        return;
    /* Under --tb=no a test's further failures have no other place. */
    if (status_is_bad(status) && status_is_bad(test->status)) {
        const bool leads = status == TG_FAILED && test->status == TG_ERRORED;
        const char *const earlier = test->extra->details ? test->extra->details : test->extra->message;
        buffer_set(&gleaning->scratch, span_of(earlier));
        buffer_format(&gleaning->scratch, "\n%.*s", (int)message.length, message.start);
        if (gleaning->scratch.length < LONGEST_LISTED_DETAILS)
            test_edit(NULL, test)->details = gleaning_keep(gleaning, buffer_span(&gleaning->scratch));
        if (!leads)
            return;
    }
    if (!status_is_bad(status) && status_is_bad(test->status))
        return;
    if (status_is_bad(status)) {
        test->status = status;
        test_edit(NULL, test)->exception = NULL;
        struct span rest;
        if (span_starts(message, "assert ")) {
            test_edit(NULL, test)->exception = "AssertionError";
        } else if (exception_parse(message, &type, &rest) && !span_ends(type, "...")) {
            test_edit(NULL, test)->exception = gleaning_keep_line(gleaning, type);
            message = rest;
        }
    }
    span_skip(&message, "Skipped: ");
    span_skip(&message, "reason: ");
    test_edit(NULL, test)->message = gleaning_keep_line(gleaning, message);
}

/* Whether a listing that names no known test may add one. Lines of a long message can look like listings. */
static bool may_add(const struct session *session, const struct table *titles, const struct listing *listing,
                    struct span id)
{
    struct span path;
    if (node_path(id, &path))
        return session->style != STYLE_VERBOSE || !session->has_header;
    if (listing->status != TG_ERRORED || span_contains(id, "::"))
        return false;
    return table_get(titles, id) != NOT_FOUND ||
           (!session->section_count && !span_contains(id, " ") && (span_ends(id, ".py") || span_contains(id, "/")));
}

/* In a run without result lines, each listing is the only sign of one report. */
static void count_listing(struct session *session, struct item *item, const struct listing *listing)
{
    if (listing->kind == LISTING_RERUN) {
        item_add_rerun(session, item, listing->line);
    } else if (listing->kind == LISTING_SUBTEST || (listing->status != TG_ERRORED && item_standing(item))) {
        item_add_subtest(session, item, listing->status, listing->line);
    } else if (listing->status == TG_ERRORED) {
        item->teardown_errors++;
        item->error_line = item->error_line ? item->error_line : listing->line;
    } else {
        item_add_verdict(item, listing->status, STANDING_MARKED, listing->line);
    }
    if (listing->duration >= 0) {
        item->test->duration = listing->duration;
        item->test->duration_source = DURATION_RUNNER;
    }
}

static bool is_failed_subtest(const struct listing *listing)
{
    return listing->kind == LISTING_SUBTEST && listing->status == TG_FAILED;
}

/* `named` items came from the progress lines. `lacks_subtests` if those show fewer failed subtests than are listed. */
static void apply_outcome(struct session *session, const struct table *titles, const struct listing *listing,
                          size_t named, bool lacks_subtests)
{
    struct span text = span_of(listing->text);
    const struct span id = span_head(text, id_length(session, titles, text));
    struct item *item = session_find(session, id);
    const bool is_run_again = item && (size_t)(item - session->items) >= named && listing->kind == LISTING_OUTCOME &&
                              !outcome_may_end_teardown(listing->status) && item_standing(item) != STANDING_NONE;
    if (!item || is_run_again) {
        item = may_add(session, titles, listing, id) ? session_add_item(session, id, listing->line) : NULL;
        if (!item)
            return;
        item->is_collector = !span_contains(id, "::");
    }
    const bool is_unseen_subtest = (item->hides_subtests && listing->kind == LISTING_SUBTEST) ||
                                   (lacks_subtests && is_failed_subtest(listing) && !item->failed_subtests);
    if ((size_t)(item - session->items) >= named || is_unseen_subtest)
        count_listing(session, item, listing);
    item->is_listed_failed |= listing->kind == LISTING_OUTCOME && listing->status == TG_FAILED;
    item->is_listed_error |= listing->status == TG_ERRORED;
    text = span_from(text, id.length);
    span_skip(&text, " -");
    apply_message(session->gleaning, item->test, listing->status, span_trim(text));
}

/* A test's time is that of its setup, call and teardown. A rerun test is listed again for each attempt. */
static void apply_duration(struct session *session, const struct listing *listing)
{
    struct item *item = session_find(session, span_of(listing->text));
    if (!item || item->timed_phases & listing->phase ||
        (item->test->duration_source == DURATION_RUNNER && !item->timed_phases))
        return;
    item->test->duration = (item->timed_phases ? item->test->duration : 0) + listing->duration;
    item->test->duration_source = DURATION_RUNNER;
    item->timed_phases = (item->timed_phases | listing->phase) & 7U;
}

void listings_apply(struct session *session)
{
    struct table titles = {0};
    for (size_t i = 0; session->listing_count && i < session->section_count; i++)
        table_put(&titles, span_of(session->sections[i].title), i);
    const size_t named = session->item_count;
    size_t failed_subtests = 0;
    for (size_t i = 0; i < session->listing_count; i++)
        failed_subtests += is_failed_subtest(&session->listings[i]);
    for (size_t i = 0; i < session->listing_count; i++)
        if (session->listings[i].kind < LISTING_SKIPS)
            apply_outcome(session, &titles, &session->listings[i], named,
                          session->subtest_counts[TG_FAILED] < failed_subtests);
    table_free(&titles);
}

void listings_apply_durations(struct session *session)
{
    for (size_t i = 0; i < session->listing_count; i++)
        if (session->listings[i].kind == LISTING_DURATION)
            apply_duration(session, &session->listings[i]);
}
