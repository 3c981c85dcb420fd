#include "runners/pytest/result_line.h"

#include "runners/pytest/node.h"

/* Whether what looks like a reason ends within the id, as in "test_a[] SKIPPED (x)] PASSED". */
static bool closes_parameters(struct span reason)
{
    ptrdiff_t depth = 0;
    for (size_t i = span_contains(reason, ")]") ? 0 : NOT_FOUND; i < reason.length; i++) {
        depth += (reason.start[i] == '(') - (reason.start[i] == ')');
        if (reason.start[i] == ')' && depth == 0)
            return span_at(reason, i + 1) == ']';
    }
    return false;
}

/* The first place where a whole id is followed by a lone status word, or NOT_FOUND. */
static size_t find_clean_split(struct span text, size_t from, struct outcome *outcome)
{
    for (size_t at = from, tries = 0; tries < MOST_SPLITS_TRIED && (at = span_find(text, at, " ")) != NOT_FOUND; at++) {
        if (!outcome_take_word(span_from(text, at + 1), outcome))
            continue;
        tries++;
        if (outcome->kind != REPORT_OF_SUBTEST && !closes_parameters(outcome->after) && outcome_take_tail(outcome) &&
            node_is_whole(node_without_origin(span_head(text, at))))
            return at;
    }
    *outcome = (struct outcome){.duration = -1};
    return NOT_FOUND;
}

bool result_line_read(struct span line, struct result_line *result)
{
    struct span path;
    const bool has_names = node_path(line, &path);
    if (!has_names)
        path = span_head(line, span_find_byte(line, ' '));
    if (!has_names && !span_ends(path, ".py") && !span_ends(path, "::"))
        return false;
    struct span text = line;
    result->marker = marker_chop(&text);
    size_t end = find_clean_split(text, path.length, &result->outcome);
    result->outcome.place = end == NOT_FOUND ? WORD_NONE : WORD_ALONE;
    if (!has_names && end != path.length)
        return false;
    if (end == NOT_FOUND) {
        if (span_contains(path, " ") && (!span_ends(path, ".py") || span_last(line) != ' '))
            return false;
        const bool is_all_id = span_last(line) == ' ' && !result->marker.is_present &&
                               node_is_whole(node_without_origin(span_trim_end(line)));
        end = is_all_id ? span_trim_end(line).length : node_length(text);
        if (span_starts(span_from(text, end), " <- "))
            end = span_head(text, span_find(text, end + strlen(" <- "), " ")).length;
    }
    result->id = node_without_origin(span_head(line, end));
    result->rest = span_head(line, end + 1).length;
    return true;
}
