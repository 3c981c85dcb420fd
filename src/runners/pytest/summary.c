/* The short summary. It says which tests are red, gives their messages, and names them where the progress does not. */
#include "base/memory.h"
#include "runners/pytest/failure.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"
#include "runners/pytest/summary_line.h"

enum { LONGEST_DETAILS = 2048 };

void pytest_add_listed(struct session *session, const struct listed *listed)
{
    struct listed *all = memory_grow(session->listed, session->listed_count, &session->listed_capacity, sizeof *all);
    if (!all)
        return;
    session->listed = all;
    all[session->listed_count++] = *listed;
}

static size_t status_of_section(struct session *session, struct span id)
{
    struct buffer *title = &session->builder->assembly->scratch;
    node_title(title, id);
    return table_get(&session->bad_titles, buffer_span(title));
}

/* Parameters can hold " - " too, so an id that was seen elsewhere decides where the message starts. */
static void split_id(struct session *session, struct listed *listed)
{
    const struct span text = {listed->id.start,
                              (size_t)(listed->message.start - listed->id.start) + listed->message.length};
    size_t length = NOT_FOUND;
    for (size_t at = 0, tries = 0; length == NOT_FOUND && tries < MOST_SPLITS_TRIED && at < text.length; tries++) {
        at = span_head(text, span_find(text, at + 1, " - ")).length;
        if (status_of_section(session, span_head(text, at)) != NOT_FOUND ||
            (session->builder->test_count && builder_find(session->builder, span_head(text, at)) != NOT_FOUND))
            length = at;
    }
    listed->id = span_head(text, length == NOT_FOUND ? summary_line_id_length(text) : length);
    listed->message = span_from(text, listed->id.length);
}

/* pytest 2 and 3 put "::()" after a class. */
static struct span without_instances(struct session *session, struct span text)
{
    const struct span names = span_head(text, span_find_byte(text, '['));
    struct buffer *mended = &session->builder->assembly->scratch;
    mended->length = 0;
    node_add_replacing(mended, names, "::()::", "::");
    buffer_add(mended, span_from(text, names.length));
    return builder_copy(session->builder, buffer_span(mended));
}

/* Returns the line's last, since a subtest's description can run over several. */
static size_t read_listed(struct session *session, size_t index)
{
    enum { MOST_LINES = 8 };
    const struct range *range = session->range;
    struct summary_line line;
    const struct span text = range_text(range, index);
    /* A cut line may end within the id. */
    if (!summary_line_read(text, &line) ||
        (range_line(range, index)->is_unfinished && !span_contains(text, " - ") && session->has_header) ||
        (span_starts(text, "FAIL ") && session->listed_count &&
         session->listed[session->listed_count - 1].message.length &&
         status_is_bad(session->listed[session->listed_count - 1].outcome.status)))
        return index;
    size_t last = index;
    /* A skip is listed by its place, and not by its id. */
    if (!line.rest.length && line.outcome.status == TG_SKIPPED)
        line.rest = span_of("[");
    while (!line.rest.length && last + 1 < session->summary_end && last - index < MOST_LINES)
        line.rest = span_from(node_after_subtest(span_trim_end(range_text(range, ++last))), 1);
    if (!line.rest.length)
        return index;
    range_mark_lines(range, index, last + 1, ROLE_SUMMARY, NULL);
    if (line.outcome.status == TG_SKIPPED && span_starts(line.rest, "["))
        return last;
    struct listed listed = {without_instances(session, line.rest), .line = index, .outcome = line.outcome};
    listed.message = span_from(listed.id, listed.id.length);
    split_id(session, &listed);
    /* Its section tells how a plugin's own word is counted. */
    const size_t status =
        line.outcome.place == WORD_ALONE || (line.outcome.place && !status_is_bad(line.outcome.status))
            ? NOT_FOUND
            : status_of_section(session, listed.id);
    if (status != NOT_FOUND && (line.outcome.status != TG_ERRORED || !line.outcome.place))
        listed.outcome.status = (enum tg_status)status;
    else if (line.outcome.place == WORD_WITHIN && line.outcome.status == TG_FAILED &&
             !session->counts.statuses[TG_FAILED] && session->counts.statuses[TG_ERRORED])
        listed.outcome.status = TG_ERRORED;
    if (line.outcome.place || status != NOT_FOUND)
        pytest_add_listed(session, &listed);
    return last;
}

/* Under CI a message has all its lines, and those of a child's summary may be among them. They have no section. */
static void drop_quoted(struct session *session)
{
    size_t excess[STATUS_COUNT] = {0};
    for (size_t i = 0; i < session->listed_count; i++)
        excess[session->listed[i].outcome.status] += session->listed[i].outcome.kind != REPORT_OF_RETRY;
    size_t kept = 0;
    for (size_t i = 0; i < session->listed_count; i++) {
        const struct listed *listed = &session->listed[i];
        const enum tg_status status = listed->outcome.status;
        const bool is_quoted = i && range_has_closing(session->range) &&
                               excess[status] > session->counts.statuses[status] && status_is_bad(status) &&
                               listed->outcome.kind == REPORT_OF_TEST && session->bad_titles.count &&
                               status_of_section(session, listed->id) == NOT_FOUND;
        excess[status] -= is_quoted;
        if (!is_quoted)
            session->listed[kept++] = *listed;
    }
    session->listed_count = kept;
}

void pytest_read_summary(struct session *session)
{
    for (size_t i = session->summary + 1; i < session->summary_end; i++) {
        const struct listed *latest = session->listed_count ? &session->listed[session->listed_count - 1] : NULL;
        range_mark(session->range, i,
                   latest && latest->message.length && status_is_bad(latest->outcome.status) ? ROLE_TRACEBACK
                                                                                             : ROLE_OUTPUT,
                   NULL);
        if (!range_quotes(session->range, i) && !range_line(session->range, i)->continues)
            i = read_listed(session, i);
    }
    if (session->is_sugar)
        sugar_correct_summary(session);
    else
        drop_quoted(session);
    for (struct listed *listed = session->listed; listed && listed < session->listed + session->listed_count;
         listed++) {
        size_t *worst = status_is_bad(listed->outcome.status) && listed->outcome.kind == REPORT_OF_TEST
                            ? table_at(&session->bad_ids, listed->id)
                            : NULL;
        if (worst && *worst != TG_FAILED)
            *worst = listed->outcome.status;
        else if (worst && !listed->outcome.place) /* a plugin's word, this time for the teardown */
            listed->outcome.status = TG_ERRORED;
    }
}

/* Until version 7.2, an expected failure's reason has a line of its own. */
static struct span message_of(const struct session *session, const struct listed *listed)
{
    struct span text = listed->message;
    span_skip(&text, " -");
    if (!text.length && listed->outcome.status == TG_XFAILED && listed->line + 1 < session->summary_end &&
        span_starts(range_text(session->range, listed->line + 1), "  "))
        text = range_text(session->range, listed->line + 1);
    return span_trim(text);
}

/* Without tracebacks, a test's further failures have no other place than its details. */
static void apply_message(struct session *session, struct tg_test *test, const struct listed *listed)
{
    struct assembly *assembly = session->builder->assembly;
    const enum tg_status status = listed->outcome.status;
    const struct span text = message_of(session, listed);
    if (!text.length || status_is_bad(status) != status_is_bad(test->status) || test->status == TG_PASSED ||
        listed->outcome.kind == REPORT_OF_RETRY)
        return;
    struct test_extra *extra = test_edit(assembly->arena, test);
    if (status_is_bad(status) && (extra->message || extra->exception)) {
        buffer_set(&assembly->scratch, span_of(extra->details ? extra->details : extra->message));
        buffer_add_byte(&assembly->scratch, '\n');
        buffer_add(&assembly->scratch, text);
        if (assembly->scratch.length < LONGEST_DETAILS)
            extra->details = assembly_keep(assembly, buffer_span(&assembly->scratch));
        if (status != TG_FAILED || !session->executions[builder_find(session->builder, span_of(test->id))].errors)
            return;
    }
    struct span type = NO_SPAN;
    struct span message = text;
    if (!status_is_bad(status) || !failure_split_exception(text, &type, &message) || span_ends(type, "...")) {
        type = NO_SPAN;
        message = text;
    }
    span_skip(&message, "Skipped: ");
    span_skip(&message, "reason:");
    extra->exception = assembly_keep_line(assembly, type);
    extra->message = assembly_keep_line(assembly, span_trim(message));
}

/* A file that could not be collected has a section, if anything has, and that has its path from the root. Lines of a
 * long message can look like its line. */
static bool may_add_test(struct session *session, const struct listed *listed)
{
    if (span_contains(listed->id, "::"))
        return session->style != STYLE_VERBOSE || !session->has_header || session->is_sugar;
    if (listed->outcome.status != TG_ERRORED)
        return session->style != STYLE_VERBOSE && session->found[TG_FAILED] < session->counts.statuses[TG_FAILED] &&
               span_contains(listed->id, ".");
    return table_has(&session->bad_titles, listed->id) ||
           ((!session->bad_titles.count || session->file_sections < session->collected[TG_ERRORED]) &&
            (span_ends(listed->id, ".py") || span_contains(listed->id, "/")));
}

/* `lacks_subtests` if the progress shows fewer failed subtests than the summary does. */
static void apply_listed(struct session *session, struct listed *listed, bool lacks_subtests)
{
    struct builder *builder = session->builder;
    if (span_contains(listed->message, " - ") && listed->id.start + listed->id.length == listed->message.start)
        split_id(session, listed);
    struct outcome outcome = listed->outcome;
    size_t test = builder_find(builder, listed->id);
    const bool is_named = test < session->named;
    if (!is_named) {
        if (test == NOT_FOUND && !may_add_test(session, listed))
            return;
        outcome.place = WORD_ALONE;
        /* The summary is in the order of its statuses, so an error may come before or after the test's own result. */
        if (test == NOT_FOUND || !session->executions[test].errors)
            test = pytest_test_for(session, test, listed->id, &outcome, listed->line);
        if (test == NOT_FOUND)
            return;
        session->executions[test].is_file = !span_contains(listed->id, "::") && outcome.status == TG_ERRORED;
    }
    const struct execution *execution = &session->executions[test];
    const bool is_unseen = outcome.kind == REPORT_OF_SUBTEST
                               ? execution->hides_subtests ||
                                     (lacks_subtests && outcome.status == TG_FAILED && !execution->has_failed_subtest)
                               : session->is_sugar && (outcome.status == TG_ERRORED || !execution->has_result);
    if (!is_named || is_unseen)
        pytest_add_report(session, test, &outcome, listed->line);
    else if (status_is_bad(outcome.status) && outcome.kind == REPORT_OF_TEST)
        builder->tests[test]->status = status_worse(builder->tests[test]->status, outcome.status);
    apply_message(session, builder->tests[test], listed);
    range_mark(session->range, listed->line, ROLE_SUMMARY, builder->tests[test]->id);
}

void pytest_apply_summary(struct session *session)
{
    const bool lacks_failures = session->found[TG_FAILED] < session->counts.statuses[TG_FAILED];
    for (size_t i = 0; i < session->listed_count; i++)
        apply_listed(session, &session->listed[i], lacks_failures);
}
