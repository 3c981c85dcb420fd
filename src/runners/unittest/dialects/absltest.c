/* absltest: "[ RUN      ] T.test_a", then "[       OK ] T.test_a". */
#include "runners/unittest/dialects.h"

enum { IN_GOOGLETEST = 1 }; /* which prints the same lines */

static const char line_pattern[] =
    "\\[ *+(?:(?<run>RUN)|(?<ok>OK)|(?<failed>FAILED)|SKIPPED) *+\\] (?<id>[^ ]++(?: \\(.*\\)| [^(].*+)?) *+$";

/* It leaves "__main__." out of an id, though not out of the heading of a traceback. */
static struct test_name test_of(struct buffer *scratch, struct span id)
{
    const struct span dotted = span_head(id, span_find_byte(id, ' '));
    const size_t dot = span_find_last_byte(dotted, '.');
    if (dot == NOT_FOUND)
        return (struct test_name){NO_SPAN, id};
    buffer_set(scratch, span_of(span_find_byte(dotted, '.') == dot ? "__main__." : ""));
    buffer_add(scratch, span_head(id, dot));
    return (struct test_name){buffer_span(scratch), span_from(id, dot + 1)};
}

static bool read_result(struct event_sink *sink, struct span id, enum tg_status status)
{
    const unsigned traits = TRAIT_COARSE_RESULTS | TRAIT_NAMES_EACH_RESULT;
    struct name name;
    if (name_find(id, &name) && name.is_fixture)
        EMIT(sink, EVENT_TEST_START, CONFIDENCE_ALONE, .traits = traits | TRAIT_FIXTURE,
             .rule = RULE("absltest.fixture"), .test = name.test);
    else if (!(sink->view.traits & TRAIT_COARSE_RESULTS) || !sink->view.test_name ||
             !span_contains(id, sink->view.test_name))
        return false;
    const size_t dash = status == TG_SKIPPED ? span_find(id, 0, " - ") : NOT_FOUND;
    EMIT(sink, EVENT_RESULT, CONFIDENCE_ALONE, status, traits, RULE("absltest.result"),
         .text = span_from(span_from(id, dash), 3));
    return true;
}

static bool read_progress(const struct unittest *parser, unsigned *state, struct event_sink *sink,
                          const struct line *line)
{
    (void)parser;
    const bool is_under_way = sink->view.traits & TRAIT_COARSE_RESULTS;
    if (span_at(line->text, 0) != '[' && !is_under_way)
        return false;
    if (span_starts(line->text, "[==========] "))
        *state = span_starts(line->text, "[==========] Running ") ? IN_GOOGLETEST : 0;
    const bool is_worth_trying = *state != IN_GOOGLETEST && (span_starts(line->text, "[ ") || is_under_way);
    const struct pattern *match = is_worth_trying ? patterns_match(sink->patterns, line_pattern, line->text) : NULL;
    if (!match)
        return false;
    const struct span id = span_trim_end(pattern_group(match, "id"));
    if (!pattern_group(match, "run").length)
        return read_result(sink, id,
                           pattern_group(match, "ok").length       ? TG_PASSED
                           : pattern_group(match, "failed").length ? TG_FAILED
                                                                   : TG_SKIPPED);
    const struct test_name test = test_of(sink->scratch, id);
    if (!test.owner.length || (!span_starts(test.name, "test") && !sink->view.is_open))
        return false;
    EMIT(sink, EVENT_TEST_START, CONFIDENCE_ALONE, .traits = TRAIT_COARSE_RESULTS, .rule = RULE("absltest.test"),
         .test = test);
    return true;
}

const struct dialect absltest_dialect = {.first_bytes = "[", .read_progress = read_progress};
