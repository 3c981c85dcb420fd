/* Giving each section its test. A title has no path, so tests of one name in two files share it; but sections come in
 * the order in which their reports did. */
#include "runners/pytest/failure.h"
#include "runners/pytest/node.h"
#include "runners/pytest/plugins/plugins.h"

static bool is_unmatched(const struct section *section, enum section_kind kind)
{
    return !section->test && section_kind_of(section) == kind;
}

static void keep_promise(struct session *session, struct promise *promise, struct section *section)
{
    promise->is_kept = true;
    section->test = promise->attempt ? promise->attempt : session->builder->tests[promise->test];
    session->executions[promise->test].errs_in_teardown |= (section->kind & AT_TEARDOWN) != 0;
}

/* The index of the title in the table, by the whole of the section's name or without a subtest's description. */
static size_t *find_title(struct table *titles, const struct section *section)
{
    const struct span whole = pytest_section_name(section, true);
    const struct span name = table_has(titles, whole) ? whole : pytest_section_name(section, false);
    return table_has(titles, name) ? table_at(titles, name) : NULL;
}

/* A plugin's test can have any title. If the numbers agree, the order decides. */
static void match_by_order(struct session *session, enum section_kind kind)
{
    struct builder *builder = session->builder;
    size_t balance = 0;
    for (size_t i = 0; i < session->promise_count; i++)
        balance += session->promises[i].kind == kind && !session->promises[i].is_kept;
    for (size_t i = 0; i < builder->section_count; i++)
        balance -= is_unmatched(&builder->sections[i], kind);
    for (size_t i = 0, next = 0; !balance && i < builder->section_count; i++) {
        if (!is_unmatched(&builder->sections[i], kind))
            continue;
        while (session->promises[next].kind != kind || session->promises[next].is_kept)
            next++;
        keep_promise(session, &session->promises[next], &builder->sections[i]);
    }
}

static void match_promises(struct session *session, enum section_kind kind)
{
    struct builder *builder = session->builder;
    struct table titles = {0};
    for (size_t i = session->promise_count; i-- > 0;) {
        struct promise *promise = &session->promises[i];
        size_t *first = promise->kind == kind
                            ? table_at(&titles, builder_copy(builder, pytest_title_of(session, promise->test)))
                            : NULL;
        if (first) {
            promise->next = *first;
            *first = i;
        }
    }
    for (size_t i = 0; titles.count && i < builder->section_count; i++) {
        size_t *first = is_unmatched(&builder->sections[i], kind) ? find_title(&titles, &builder->sections[i]) : NULL;
        if (first && *first != NOT_FOUND) {
            keep_promise(session, &session->promises[*first], &builder->sections[i]);
            *first = session->promises[*first].next;
        }
    }
    table_free(&titles);
    match_by_order(session, kind);
}

#define AMBIGUOUS (NOT_FOUND - 1)

/* The titles of the tests that may have such a section though no report promised it. A test that passed has one only if
 * it printed, so the order cannot tell two of one title apart. */
static void index_titles(struct session *session, enum section_kind kind, struct table *titles)
{
    struct builder *builder = session->builder;
    for (size_t i = 0; i < builder->test_count; i++) {
        const struct tg_test *test = builder->tests[i];
        const bool may_have = kind == SECTION_PASS ? test->status != TG_SKIPPED && test->status != TG_FAILED
                              : kind == SECTION_RETRY
                                  ? !session->executions[i].is_file &&
                                        (!session->retries || session->style != STYLE_VERBOSE || test->extra->retry)
                                  : session->executions[i].hides_subtests;
        size_t *index =
            may_have ? table_at(titles, kind == SECTION_RETRY ? span_of(test->name)
                                                              : builder_copy(builder, pytest_title_of(session, i)))
                     : NULL;
        if (index)
            *index = *index == NOT_FOUND ? i : AMBIGUOUS;
    }
}

/* Hidden subtests, passes, and the attempts that only a plugin's report shows. */
static void match_unpromised(struct session *session, enum section_kind kind)
{
    struct builder *builder = session->builder;
    struct table titles = {0};
    bool is_indexed = false;
    for (size_t i = 0; i < builder->section_count; i++) {
        struct section *section = &builder->sections[i];
        if (!is_unmatched(section, kind) ||
            (kind == SECTION_PASS && builder->assembly->options->capture != CAPTURE_ALL &&
             !session->range->explanation &&
             range_skip_blank(session->range, section->details, section->output) == section->output))
            continue;
        if (!is_indexed)
            index_titles(session, kind, &titles);
        is_indexed = true;
        const size_t *test = find_title(&titles, section);
        if (!test || *test >= builder->test_count)
            continue;
        if (kind == SECTION_FAILURE)
            pytest_add_report(session, *test,
                              &(struct outcome){.kind = REPORT_OF_SUBTEST, .status = TG_FAILED, .duration = -1},
                              section->heading);
        section->test = kind == SECTION_RETRY ? attempts_next(session, *test, section) : builder->tests[*test];
    }
    table_free(&titles);
}

/* The test that a title stands for. A teardown's traceback rarely shows the test's file, nor does "contains 1 failed
 * subtest", but the test may be among those that have `failed` already. */
static size_t test_of_title(struct session *session, const struct section *section, const struct table *failed)
{
    struct builder *builder = session->builder;
    const struct span name = pytest_section_name(section, false);
    const struct span crashed = xdist_crashed_test(session, section);
    if (section->kind & OF_FILE || crashed.length) {
        const size_t known = builder_find(builder, crashed.length ? crashed : name);
        return known != NOT_FOUND ? known : pytest_add_test(session, crashed.length ? crashed : name, section->heading);
    }
    const bool is_failure = section_kind_of(section) == SECTION_FAILURE;
    const bool is_of_subtest = name.length < pytest_section_name(section, true).length;
    const struct span file = session->file_count == 1
                                 ? session->files[0].file
                                 : node_path_from(session->root, failure_test_file(&builder->assembly->patterns,
                                                                                   section_details(builder, section)));
    const size_t earlier =
        section->kind & AT_TEARDOWN || (is_failure && !file.length) ? table_get(failed, name) : NOT_FOUND;
    if (earlier != NOT_FOUND && (!is_failure || !session->executions[earlier].has_result))
        return earlier;
    struct buffer id = {0};
    if (span_contains(span_head(name, span_find_byte(name, '[')), "::"))
        buffer_set(&id, name);
    else
        node_from_title(&id, file, span_starts(section->title, "[doctest] ") ? section->title : name);
    size_t test = builder_find(builder, buffer_span(&id));
    if (test == NOT_FOUND ||
        (is_failure && !is_of_subtest && test >= session->named && session->executions[test].has_result) ||
        (section->kind & AT_SETUP && session->executions[test].errors))
        test = pytest_add_test(session, buffer_span(&id), section->heading);
    buffer_free(&id);
    return test;
}

/* Without the short summary, or with only the start of it, titles are all there is. */
static void add_tests_from_titles(struct session *session, enum section_kind kind, struct table *failed)
{
    struct builder *builder = session->builder;
    const enum tg_status status = kind == SECTION_ERROR ? TG_ERRORED : TG_FAILED;
    const bool is_list_whole = (session->style == STYLE_VERBOSE && (!session->is_sugar || session->listed_count)) ||
                               (range_has_closing(session->range) && session->found[status] &&
                                session->found[status] >= session->counts.statuses[status]);
    for (size_t i = 0; i < builder->section_count; i++) {
        struct section *section = &builder->sections[i];
        const struct span name = pytest_section_name(section, false);
        const size_t test =
            is_unmatched(section, kind) && section->title.length && (!is_list_whole || section->kind & OF_FILE)
                ? test_of_title(session, section, failed)
                : NOT_FOUND;
        if (test == NOT_FOUND)
            continue;
        const bool is_of_subtest = name.length < pytest_section_name(section, true).length;
        const size_t promises = session->promise_count;
        session->executions[test].is_file = section->kind & OF_FILE;
        pytest_add_report(session, test,
                          &(struct outcome){.kind = is_of_subtest ? REPORT_OF_SUBTEST : REPORT_OF_TEST,
                                            .status = status,
                                            .duration = -1},
                          section->heading);
        if (session->promise_count > promises)
            keep_promise(session, &session->promises[promises], section);
        table_put(failed, name, test);
    }
}

/* A section that no test has is part of the captured output above it, which looked like a title. */
static void join_printed_titles(struct session *session)
{
    struct section *host = NULL;
    for (size_t i = 0; i < session->builder->section_count; i++) {
        struct section *section = &session->builder->sections[i];
        if (section->test)
            host = section;
        else if (host && host->output < host->end && section->heading - host->end < 2 &&
                 section_kind_of(section) == section_kind_of(host) && section_kind_of(host) != SECTION_PASS)
            section_extend(session->builder, host, section->end - 1, true);
    }
}

void pytest_match_sections(struct session *session)
{
    if (!session->builder->section_count)
        return;
    struct table failed = {0};
    match_promises(session, SECTION_FAILURE);
    for (size_t i = 0; i < session->promise_count; i++)
        if (session->promises[i].kind == SECTION_FAILURE)
            table_put(&failed, builder_copy(session->builder, pytest_title_of(session, session->promises[i].test)),
                      session->promises[i].test);
    match_unpromised(session, SECTION_FAILURE);
    add_tests_from_titles(session, SECTION_FAILURE, &failed);
    match_promises(session, SECTION_ERROR);
    add_tests_from_titles(session, SECTION_ERROR, &failed);
    match_promises(session, SECTION_RETRY);
    match_unpromised(session, SECTION_RETRY);
    match_unpromised(session, SECTION_PASS);
    join_printed_titles(session);
    table_free(&failed);
}
