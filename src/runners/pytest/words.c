/* A plugin or a conftest can give a result any word. Its place, between the id and the marker, shows that it is one.
 * What it means is told by a word of pytest's within it, else by the report, else by the closing counts. */
#include "base/memory.h"
#include "runners/pytest/pytest.h"

enum { MOST_WORDS = 16 };

struct own_word {
    struct span word;
    size_t test;
    size_t line;
};

static size_t red_status_in_report(struct session *session, size_t test)
{
    return session->bad_ids.count ? table_get(&session->bad_ids, span_of(session->builder->tests[test]->id))
                                  : table_get(&session->bad_titles, pytest_title_of(session, test));
}

void pytest_add_own_word(struct session *session, size_t test, struct span word, size_t index)
{
    marker_chop(&word);
    struct outcome outcome = outcome_read(word);
    if (outcome.place >= WORD_AT_END || outcome_find_word(word, &outcome)) {
        /* It may count a failure as an error. */
        const bool is_error =
            session->counts.statuses[TG_ERRORED] &&
            (red_status_in_report(session, test) == TG_ERRORED || !session->counts.statuses[TG_FAILED]);
        outcome.status =
            outcome.status == TG_FAILED && outcome.kind == REPORT_OF_TEST && is_error ? TG_ERRORED : outcome.status;
        const size_t reason = span_find(word, 0, " (");
        outcome.reason = outcome.status >= TG_SKIPPED && reason != NOT_FOUND ? span_from(word, reason + strlen(" ("))
                                                                             : outcome.reason;
        pytest_add_report(session, test, &outcome, index);
        return;
    }
    struct own_word *all =
        memory_grow(session->own_words, session->own_word_count, &session->own_word_capacity, sizeof *all);
    if (!all)
        return;
    session->own_words = all;
    all[session->own_word_count++] = (struct own_word){
        builder_copy(session->builder, span_trim(span_head(word, span_find(word, 0, " (")))), test, index};
    session->executions[test].has_result = session->executions[test].has_report = true;
}

/* STATUS_COUNT unless the counts lack just so many of one status. */
static size_t meaning_of(struct session *session, struct span word)
{
    size_t count = 0;
    size_t red = 0;
    size_t status = STATUS_COUNT;
    for (const struct own_word *own = session->own_words; own < session->own_words + session->own_word_count; own++) {
        const size_t reported = span_equal(own->word, word) ? red_status_in_report(session, own->test) : NOT_FOUND;
        count += span_equal(own->word, word);
        red += reported != NOT_FOUND;
        status = reported != NOT_FOUND && (status == STATUS_COUNT || reported == TG_ERRORED) ? reported : status;
    }
    if (red == count && status < STATUS_COUNT && session->counts.statuses[status] >= session->found[status] + count)
        return status;
    size_t fits = 0;
    for (size_t other = 0; other < STATUS_COUNT; other++) {
        /* Without a marker after it, it may be output: unless it has taken the place of pytest's own word. */
        const bool is_denied =
            (session->percent == NOT_FOUND && !session->is_parallel && session->found[other]) ||
            (status_is_bad((enum tg_status)other) && (session->bad_ids.count || session->bad_titles.count));
        if (session->counts.statuses[other] == session->found[other] + count && !is_denied && !fits++)
            status = other;
    }
    for (size_t i = 0; i < session->counts.word_count && fits == 1; i++)
        fits += pytest_is_unknown_count(session->counts.words[i].word) && session->counts.words[i].count == count;
    return fits == 1 ? status : STATUS_COUNT;
}

void pytest_settle_own_words(struct session *session)
{
    struct builder *builder = session->builder;
    struct table meanings = {0};
    for (const struct own_word *own = session->own_words; own && own < session->own_words + session->own_word_count;
         own++)
        if (!table_has(&meanings, own->word))
            table_put(&meanings, own->word,
                      meanings.count < MOST_WORDS ? meaning_of(session, own->word) : STATUS_COUNT);
    for (const struct own_word *own = session->own_words; own && own < session->own_words + session->own_word_count;
         own++) {
        const size_t status = table_get(&meanings, own->word);
        if (status < STATUS_COUNT) {
            pytest_add_report(session, own->test, &(struct outcome){.status = (enum tg_status)status, .duration = -1},
                              own->line);
            continue;
        }
        struct tg_test *test = builder->tests[own->test];
        builder->run->doubt = assembly_sentence(builder->assembly, "the log does not say what the result %.*s means",
                                                REASON_ARGUMENTS(own->word));
        test->status = status_worse(test->status, TG_SKIPPED);
        test_edit(builder->assembly->arena, test)->message = builder->run->doubt;
    }
    table_free(&meanings);
}
