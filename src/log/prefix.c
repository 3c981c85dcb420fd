#include "log/prefix.h"

#include "base/memory.h"
#include "base/stamp.h"

enum { SHORTEST_ID = 7, LINES_FOR_A_PREFIX = 3, LONGEST_WORKER_NUMBER = 4 };

/* `words` are in lower case, with a space after each. */
static bool is_among(struct span word, const char *words)
{
    for (; *words; words = strchr(words, ' ') + 1) {
        size_t same = 0;
        while (same < word.length && (word.start[same] | ' ') == words[same])
            same++;
        if (same == word.length && words[same] == ' ')
            return true;
    }
    return false;
}

static enum token_kind take_word(struct span *text)
{
    size_t length = 0;
    while (is_word(span_at(*text, length)) && !is_digit(text->start[length]))
        length++;
    const struct span word = span_head(*text, length);
    *text = span_from(*text, length);
    if (length == 1 ? span_starts_among(word, "DIWEO")
                    : is_among(word, "info debug error warn warning stdout stderr out err trace notice fatal critical "
                                     "inf dbg wrn "))
        return TOKEN_LEVEL;
    return is_among(word, "jan feb mar apr may jun jul aug sep oct nov dec mon tue wed thu fri sat sun am pm ")
               ? TOKEN_CALENDAR
               : TOKEN_WORD;
}

static bool take_unit(struct span *text, double *seconds)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"ms", 1e-3}, {"s", 1}, {"m", 60}, {"h", 3600}};
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct span rest = *text;
        if (span_skip(&rest, units[i].name) && !is_letter(span_at(rest, 0))) {
            *text = rest;
            *seconds *= units[i].seconds;
            return true;
        }
    }
    return false;
}

/* *text starts with a digit. */
static enum token_kind take_number(struct span *text, double *seconds)
{
    const struct span whole = *text;
    span_take_decimal(text, seconds);
    if (!take_unit(text, seconds))
        return span_find_byte(span_head(whole, whole.length - text->length), '.') == NOT_FOUND ? TOKEN_INTEGER
                                                                                               : TOKEN_DECIMAL;
    double more = 0;
    for (struct span rest = *text; span_take_decimal(&rest, &more) && take_unit(&rest, &more); *text = rest)
        *seconds += more;
    return TOKEN_DURATION;
}

static struct span id_at(struct span text)
{
    const size_t length = span_count_leading(span_head(text, LONGEST_PREFIX), "0123456789abcdef-");
    return length >= SHORTEST_ID && !is_word(span_at(text, length)) ? span_head(text, length) : NO_SPAN;
}

static bool has_letter_and_digit(struct span id)
{
    return span_count_leading(id, "0123456789-") < id.length && span_count_leading(id, "abcdef-") < id.length;
}

/* *text is not empty. */
static enum token_kind take_token(struct span *text)
{
    double seconds = 0;
    const struct span id = id_at(*text);
    if (stamp_take(text, &seconds))
        return TOKEN_STAMP;
    if (stamp_take_time(text, &seconds))
        return TOKEN_TIME;
    if (has_letter_and_digit(id) && id.start[0] != '-') {
        *text = span_from(*text, id.length);
        return TOKEN_ID;
    }
    if (is_digit(text->start[0]))
        return take_number(text, &seconds);
    if (is_word(text->start[0]))
        return take_word(text);
    *text = span_from(*text, 1);
    return TOKEN_SIGN;
}

bool prefix_varies(struct span name)
{
    if (!name.length || name.length > sizeof "critical")
        return false;
    const enum token_kind kind = take_token(&name);
    return !name.length && (kind == TOKEN_LEVEL || kind == TOKEN_DURATION);
}

static struct span example_of(const struct prefix *prefix, const struct token *token)
{
    return (struct span){prefix->example + token->start, token->length};
}

/* A time of day is a better clock than a number that may count seconds, and a date is better still. */
static bool take_like(const struct prefix *prefix, const struct token *token, struct span *text,
                      struct line_clock *clock)
{
    if (token->is_fixed) {
        const bool is_same = span_equal(span_head(*text, token->length), example_of(prefix, token));
        *text = span_from(*text, token->length);
        return is_same && !(token->kind == TOKEN_INTEGER && is_digit(span_at(*text, 0)));
    }
    double seconds = 0;
    switch (token->kind) {
    case TOKEN_STAMP:
        if (!stamp_take(text, &clock->wall))
            return false;
        clock->time = clock->wall;
        return true;
    case TOKEN_TIME:
        return stamp_take_time(text, clock->wall < 0 ? &clock->time : &seconds);
    case TOKEN_INTEGER:
        return span_take_count(text, &(size_t){0});
    case TOKEN_DECIMAL:
    case TOKEN_DURATION:
        if (!is_digit(span_at(*text, 0)) || take_number(text, &seconds) != token->kind)
            return false;
        clock->time = clock->time < 0 ? seconds : clock->time;
        return true;
    case TOKEN_ID: {
        const struct span id = id_at(*text);
        *text = span_from(*text, id.length);
        return id.length;
    }
    default:
        return take_word(text) == token->kind;
    }
}

/* Leaves the text of each token in `values`. */
static bool take_tokens(const struct prefix *prefix, struct span *text, struct line_clock *clock, struct span *values)
{
    size_t last_length = 0;
    for (size_t i = 0; i < prefix->count; i++) {
        /* Padding varies, but a margin before a word or a sign makes the line another's. */
        if (i || prefix->tokens[0].start || !prefix->tokens[0].is_fixed)
            *text = span_trim_start(*text);
        values[i] = *text;
        if (!take_like(prefix, &prefix->tokens[i], text, clock))
            return false;
        last_length = values[i].length -= text->length;
    }
    const struct token *const last = &prefix->tokens[prefix->count - 1];
    size_t gap = prefix->gap;
    if (last->kind == TOKEN_LEVEL && gap > 1) { /* "INFO    " and "WARNING " end in the same column */
        const size_t width = last->length + gap;
        gap = width > last_length ? width - last_length : 1;
    }
    const struct span head = span_head(*text, gap);
    const size_t blanks = head.length - span_trim_start(head).length;
    *text = span_from(*text, blanks);
    return blanks || !gap || !text->length;
}

bool prefix_take(const struct prefix *prefix, struct span *text, struct line_clock *clock)
{
    struct span values[MOST_TOKENS];
    struct span rest = *text;
    struct line_clock found = NO_CLOCK;
    if (!take_tokens(prefix, &rest, &found, values))
        return false;
    *text = rest;
    *clock = found;
    return true;
}

static bool split(struct prefix *prefix, struct span before)
{
    struct span rest = span_trim_end(before);
    /* A diff and an exception's text quote lines behind such a margin. */
    const bool is_margin = span_is(rest, "+") || span_is(rest, "-") || span_is(rest, "E") || span_starts(rest, "E  ");
    if (!rest.length || rest.length > LONGEST_PREFIX || is_margin)
        return false;
    *prefix = (struct prefix){.gap = before.length - rest.length};
    memcpy(prefix->example, rest.start, rest.length);
    while ((rest = span_trim_start(rest)).length) {
        if (prefix->count == MOST_TOKENS)
            return false;
        const struct span start = rest;
        const enum token_kind kind = take_token(&rest);
        prefix->tokens[prefix->count++] =
            (struct token){kind, (uint8_t)(start.start - before.start), (uint8_t)(start.length - rest.length),
                           kind == TOKEN_WORD || kind == TOKEN_SIGN};
    }
    return prefix->gap || !is_word(span_last(before));
}

/* How a token's value behaves on the lines around. */
struct behaviour {
    size_t same;   /* lines that have the example's value */
    bool has_left; /* another value followed it */
    bool returns;  /* and it came back */
};

static bool touches(const struct token *token)
{
    return token[-1].start + token[-1].length == token->start;
}

/* "py311", "worker-2" and "python3.12" end in numbers that belong to a name. */
static bool is_in_name(const struct prefix *prefix, size_t index)
{
    const struct token *const token = &prefix->tokens[index];
    if (!index || !touches(token) || token->length > LONGEST_WORKER_NUMBER)
        return false;
    return token[-1].kind == TOKEN_WORD || (index > 1 && span_starts_among(example_of(prefix, token - 1), "-.") &&
                                            touches(token - 1) && token[-2].is_fixed && token[-2].kind != TOKEN_SIGN);
}

/* A small number that is all that could vary, as in "[0] " or "3: ". */
static bool is_lone_number(const struct prefix *prefix, const struct token *token)
{
    for (size_t i = 0; i < prefix->count; i++)
        if (!prefix->tokens[i].is_fixed && &prefix->tokens[i] != token)
            return false;
    const bool is_padded = (token->start > 1 && prefix->example[token->start - 1] == ' ' && token != prefix->tokens &&
                            token[-1].kind == TOKEN_SIGN) ||
                           (token->length > 1 && prefix->example[token->start] == '0');
    return token->length <= 2 && !is_padded && (token != prefix->tokens || !token->start);
}

/* Whether a number or id tells one stream from another, rather than counting lines or seconds. */
static bool names_stream(const struct prefix *prefix, size_t index, const struct behaviour *behaviour, size_t matches)
{
    const struct token *const token = &prefix->tokens[index];
    const bool is_steady = behaviour->same > 1 || matches == 1;
    if (token->kind == TOKEN_ID)
        return is_steady;
    if (token->kind != TOKEN_INTEGER && token->kind != TOKEN_DECIMAL)
        return false;
    if (is_in_name(prefix, index))
        return is_steady;
    /* Neither a line of the logger's source, "util.py:446", nor the time since the last line, "+3 ms". */
    if (token->kind == TOKEN_DECIMAL ||
        (index && touches(token) && span_starts_among(example_of(prefix, token - 1), ":+")) ||
        (index + 1 < prefix->count && span_is(example_of(prefix, token + 1), "ms")))
        return false;
    return behaviour->returns || (is_steady && is_lone_number(prefix, token));
}

static void describe(struct prefix *prefix)
{
    static const char *const names[] = {
        [TOKEN_STAMP] = "<stamp>", [TOKEN_TIME] = "<time>",         [TOKEN_INTEGER] = "<n>",
        [TOKEN_DECIMAL] = "<n.n>", [TOKEN_DURATION] = "<duration>", [TOKEN_ID] = "<id>",
        [TOKEN_LEVEL] = "<level>", [TOKEN_CALENDAR] = "<date>"};
    size_t length = 0;
    for (size_t i = 0; i < prefix->count; i++) {
        const struct token *const token = &prefix->tokens[i];
        const struct span text = token->is_fixed ? example_of(prefix, token) : span_of(names[token->kind]);
        if (length + text.length + 2 > sizeof prefix->shape)
            break;
        if (i && !touches(token))
            prefix->shape[length++] = ' ';
        memcpy(prefix->shape + length, text.start, text.length);
        length += text.length;
    }
    prefix->shape[length] = '\0';
}

static bool is_only_words(const struct prefix *prefix)
{
    for (size_t i = 0; i < prefix->count; i++)
        if (prefix->tokens[i].kind != TOKEN_WORD)
            return false;
    return true;
}

bool prefix_learn(struct prefix *prefix, struct span before, const struct sample_line *lines, size_t count)
{
    if (!split(prefix, before))
        return false;
    struct behaviour behaviours[MOST_TOKENS] = {0};
    size_t matches = 0;
    size_t anchors = 0;
    bool has_bare_anchor = false;
    bool has_worded_anchor = false; /* anyone may print a plain rule */
    for (size_t l = 0; l < count; l++) {
        struct span values[MOST_TOKENS];
        struct span rest = lines[l].text;
        has_bare_anchor |= lines[l].anchor == 0;
        if (!take_tokens(prefix, &rest, &NO_CLOCK, values))
            continue;
        matches++;
        anchors += lines[l].anchor != NOT_FOUND;
        const struct span anchor = span_from(lines[l].text, lines[l].anchor);
        has_worded_anchor |= span_count_leading(anchor, "=- ") < anchor.length;
        for (size_t i = 0; i < prefix->count; i++) {
            const bool is_same = span_equal(values[i], example_of(prefix, &prefix->tokens[i]));
            behaviours[i].returns |= is_same && behaviours[i].has_left;
            behaviours[i].has_left |= !is_same && behaviours[i].same;
            behaviours[i].same += is_same;
        }
    }
    if (!has_worded_anchor || (matches < LINES_FOR_A_PREFIX && 2 * matches < count))
        return false;
    /* What stands before anchors only is part of a sentence, as in "checking a.test_b ... ok", or of the report of a
     * runner whose other lines have no prefix. */
    if (anchors == matches && (is_only_words(prefix) || has_bare_anchor))
        return false;
    for (size_t i = 0; i < prefix->count; i++)
        prefix->tokens[i].is_fixed |= names_stream(prefix, i, &behaviours[i], matches);
    describe(prefix);
    return true;
}
