#include "runners/pytest/summary_line.h"

#include "model/report.h"
#include "runners/pytest/node.h"

enum { MOST_OWN_WORDS = 3, LONGEST_LISTED = 1 << 17 };

/* An id, or the path of a file or folder that could not be collected. */
static bool starts_with_id(struct span text, bool may_be_file)
{
    struct span path;
    const struct span word = span_head(text, span_find_byte(text, ' '));
    const struct span after = span_from(text, word.length);
    return node_path(text, &path) || (span_ends(word, "::") && span_contains(word, ".")) ||
           (may_be_file && word.length && !span_contains(word, ":") &&
            (!after.length || span_starts(after, " - ") || span_ends(text, ".py")));
}

/* As in a message that mentions an id. */
static bool is_sentence(struct span words)
{
    for (size_t i = 0; i < words.length; i++)
        if (words.start[i] == ':' || words.start[i] == '[' || (words.start[i] >= 'a' && words.start[i] <= 'z'))
            return true;
    return is_digit(words.start[0]);
}

/* A plugin can have a word of its own, or add to pytest's. */
static bool read_own_words(struct span text, struct summary_line *line)
{
    struct span rest = text;
    for (size_t words = 0; words < MOST_OWN_WORDS && rest.length && rest.start[0] != ' '; words++) {
        rest = span_trim_start(span_from(rest, span_find_byte(rest, ' ')));
        if (!starts_with_id(span_head(rest, span_find_byte(rest, ' ')), false))
            continue;
        const struct span own = span_head(text, (size_t)(rest.start - text.start));
        line->outcome = (struct outcome){.duration = -1};
        line->outcome.place = outcome_find_word(own, &line->outcome) ? WORD_WITHIN : WORD_NONE;
        line->rest = rest;
        return !is_sentence(own);
    }
    return false;
}

bool summary_line_read(struct span text, struct summary_line *line)
{
    struct outcome *outcome = &line->outcome;
    text = span_head_utf8(span_trim_end(text), LONGEST_LISTED);
    /* pytest 2 and 3 have shorter words. */
    if (span_starts(text, "FAIL ") || span_starts(text, "SKIP ["))
        *outcome = (struct outcome){.status = text.start[0] == 'F' ? TG_FAILED : TG_SKIPPED,
                                    .duration = -1,
                                    .after = span_from(text, strlen("FAIL"))};
    else if (!outcome_take_word(text, outcome) && !outcome_take_described_word(text, outcome))
        return span_contains(text, "::") && read_own_words(text, line);
    outcome->place = WORD_ALONE;
    line->rest = outcome->after;
    if (outcome->kind == REPORT_OF_SUBTEST && span_at(line->rest, 0) != ' ') {
        line->rest = span_from(node_after_subtest(line->rest), 1);
        return line->rest.length || span_starts(outcome->after, "[");
    }
    if (!span_skip(&line->rest, " at setup of"))
        span_skip(&line->rest, " at teardown of");
    if (!span_skip(&line->rest, " ") || span_starts(line->rest, "("))
        return false;
    struct span path = NO_SPAN;
    if (outcome->status == TG_SKIPPED && span_starts(line->rest, "[") && is_digit(span_at(line->rest, 1)) &&
        span_contains(line->rest, ": "))
        return true;
    /* A path may hold spaces, but hardly starts with a sign that is no letter. */
    const bool has_own_word = node_path(line->rest, &path) && span_contains(path, "  ");
    return (has_own_word && read_own_words(text, line)) || starts_with_id(line->rest, status_is_bad(outcome->status));
}

static bool is_balanced(struct span id)
{
    ptrdiff_t depth = 0;
    for (size_t i = span_find_byte(id, '['); i < id.length; i++)
        depth += (id.start[i] == '[') - (id.start[i] == ']');
    return !depth;
}

/* The first place where a whole id could end before " - " or the end, or NOT_FOUND. */
static size_t find_whole_id(struct span text, bool must_balance)
{
    size_t at = 0;
    for (int tries = 0; tries < MOST_SPLITS_TRIED && at < text.length; tries++) {
        at = span_head(text, span_find(text, at + 1, " - ")).length;
        const struct span id = span_head(text, at);
        struct span path;
        if (!node_path(id, &path) || (node_is_whole(id) && (node_length(id) == at || !span_ends(path, ".py")) &&
                                      (!must_balance || is_balanced(id))))
            return at;
    }
    return NOT_FOUND;
}

size_t summary_line_id_length(struct span rest)
{
    size_t at = find_whole_id(rest, true);
    at = at == NOT_FOUND ? find_whole_id(rest, false) : at;
    return at == NOT_FOUND ? node_length(rest) : at;
}
