/* PyTorch's test harness: retries, reasons of several lines, and the name of the module that is run. */
#include "runners/unittest/dialects.h"

enum { AFTER_RETRY = 1, LONGEST_RETRY = 1000 };

static const char retry_pattern[] =
    "(?<name>[^ ]++) (?:(?<failed>failed|errored)|succeeded) - num_retries_left: \\d++ *+$";
static const char module_pattern[] =
    "^(?:PRINTING LOG FILE of |Test results will be stored in .*?python-unittest[\\\\/])(?<module>[\\w./\\\\]++)";

/* "    test_a failed - num_retries_left: 3" */
static bool read_retry(struct event_sink *sink, struct span text)
{
    if (!sink->view.is_open || !is_digit(span_last(text)) || !span_contains(text, " - num_retries_left: "))
        return false;
    const struct span tail = span_from(text, text.length > LONGEST_RETRY ? text.length - LONGEST_RETRY : 0);
    const struct pattern *match = patterns_match(sink->patterns, retry_pattern, tail);
    return match && span_is(pattern_group(match, "name"), sink->view.test_name) &&
           EMIT(sink, EVENT_RETRY, CONFIDENCE_ALONE, pattern_group(match, "failed").length ? TG_FAILED : TG_PASSED,
                .rule = RULE("pytorch.retry"));
}

static bool read_module(struct event_sink *sink, struct span text)
{
    if (span_starts(text, "FINISHED PRINTING LOG FILE"))
        return EMIT(sink, EVENT_RUN_NAME, .rule = RULE("pytorch.module-end"));
    const bool may_match = span_starts(text, "PRINTING LOG FILE") || span_starts(text, "Test results will be stored");
    const struct pattern *match = may_match ? patterns_match(sink->patterns, module_pattern, text) : NULL;
    if (!match)
        return false;
    buffer_set(sink->scratch, pattern_group(match, "module"));
    for (size_t i = 0; i < sink->scratch->length; i++)
        if (sink->scratch->bytes[i] == '/' || sink->scratch->bytes[i] == '\\')
            sink->scratch->bytes[i] = '.';
    return EMIT(sink, EVENT_RUN_NAME, .rule = RULE("pytorch.module"), .text = buffer_span(sink->scratch));
}

static bool read_progress(const struct unittest *parser, unsigned *state, struct event_sink *sink,
                          const struct line *line)
{
    struct span text = span_trim_end(line->text);
    if (read_retry(sink, text)) {
        *state = AFTER_RETRY;
        return true;
    }
    /* The runner goes on to print the result that the attempt is counted under. */
    if (*state == AFTER_RETRY && (span_is(text, "expected failure") || span_is(text, "unexpected success")))
        return EMIT(sink, EVENT_DECORATION, .rule = RULE("pytorch.counted-as"));
    *state = *state && !span_contains(text, " ... ");
    double duration = 0;
    if (parser->last_skip_lacks_duration && !span_contains(text, " ... ") && result_chop_duration(&text, &duration))
        return EMIT(sink, EVENT_DURATION, .rule = RULE("pytorch.end-of-reason"), .duration = duration,
                    .has_duration = true);
    return read_module(sink, text);
}

const struct dialect pytorch_dialect = {.first_bytes = "FPT", .read_progress = read_progress, .forgets_each_run = true};
