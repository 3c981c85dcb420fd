#include "runners/plain.h"

struct test_name test_name_of_id(struct span id)
{
    size_t plain = 0;
    while (plain < id.length && !span_starts_among(span_from(id, plain), "([ "))
        plain++;
    const size_t dot = span_find_last_byte(span_head(id, plain), '.');
    struct span owner = span_from(id, plain);
    if (dot == NOT_FOUND && span_skip(&owner, " (") && span_chop(&owner, ")"))
        return (struct test_name){owner, span_head(id, plain)};
    return (struct test_name){dot == NOT_FOUND ? NO_SPAN : span_head(id, dot), span_from(id, dot + 1)};
}

bool is_rule(struct span text, char mark, size_t length)
{
    return span_at(text, 0) == mark && span_trim_end(text).length == length &&
           span_count_leading(text, (const char[]){mark, '\0'}) == length;
}

double seconds_in(const struct pattern *match, const char *group)
{
    struct span text = pattern_group(match, group);
    double seconds = 0;
    return span_take_decimal(&text, &seconds) ? seconds : -1;
}

void emit_inner_run(struct event_sink *sink, struct span text, const char *rule)
{
    EMIT(sink, EVENT_RUN_START, CONFIDENCE_ALONE, .rule = rule);
    EMIT(sink, EVENT_OUTPUT, .text = text);
}

enum event_kind peek_at_nothing(const void *state, struct event_sink *sink, const struct line *line)
{
    (void)state, (void)sink, (void)line;
    return EVENT_OUTPUT;
}
