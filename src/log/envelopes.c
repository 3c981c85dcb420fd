#include "log/envelopes.h"

#include "base/memory.h"

/* A shape is literal text and these fields. Its last space may be missing from an otherwise empty line.
 *
 *   %T  date and time             %n  stream: a name              %c  any number
 *   %t  time of day               %d  stream: a number            %w  any word
 *   %e  seconds since the start   %a  stream: up to a tab or "]"  %_  any spaces
 *   %,  the time had a comma      %h  channel: a word             %$  the end of the line
 *   %g  channel: GitLab's, such as "01O"
 *   %+  " ", or "+" on a line that continues the last
 *   %p  "F", or "P" on a line that the next continues
 *
 * The first row that matches wins, so the particular stand before the general. */
static const struct envelope envelopes[] = {
    {"GitLab", "%T %g%+", ENVELOPE_STRIP, ENVELOPE_JOINS},
    {"CRI", "%T std%h %p ", ENVELOPE_STRIP, ENVELOPE_JOINS},
    {"Zuul", "%T | ", ENVELOPE_STRIP, 0},
    {"pip", "%T%, ", ENVELOPE_STRIP, ENVELOPE_INDENTS},
    {"GitHub, Azure, Docker", "%T ", ENVELOPE_STRIP, ENVELOPE_GAPS},
    {"Jenkins", "[%T] ", ENVELOPE_STRIP, ENVELOPE_GAPS},
    {"Taskcluster", "[%w %T] ", ENVELOPE_STRIP, 0},
    {"mozharness", "%t %_%w -  ", ENVELOPE_STRIP, 0},
    {"Jenkins", "%t  ", ENVELOPE_STRIP, 0},
    {"Jenkins", "%t ", ENVELOPE_STRIP, 0},
    {"Open Build Service", "[%_%es] ", ENVELOPE_STRIP, 0},
    {"kubectl", "[pod/%a] ", ENVELOPE_STRIP, 0},
    {"gh", "%a\t%a\t", ENVELOPE_STRIP, 0},
    {"compose", "%n %_| ", ENVELOPE_STRIP, 0},
    {"Nix", "%n> ", ENVELOPE_STRIP, 0},
    {"Nix", "       > ", ENVELOPE_DROP, ENVELOPE_WHEN_IDLE},

    {"BuildKit", "#%d %e ", ENVELOPE_STRIP, ENVELOPE_EARLY},
    {"BuildKit", "#%d ...%$", ENVELOPE_PAUSE, 0},
    {"BuildKit", "#%d DONE", ENVELOPE_END, 0},
    {"BuildKit", "#%d CANCELED", ENVELOPE_END, 0},
    {"BuildKit", "#%d ERROR", ENVELOPE_END_FAILED, 0},
    {"BuildKit", "------%$", ENVELOPE_ECHO_RULE, 0},

    {"CTest", "%d: ", ENVELOPE_STRIP, 0},
    {"CTest", "%_%c/%c Test %_#%d: ", ENVELOPE_END_ECHO, 0},
    {"CTest", "    %_Test %_#%d: ", ENVELOPE_END_ECHO, 0},
    {"CTest", "    %_Start %_%c: ", ENVELOPE_ECHO_OVER, 0},
    {"CTest", "%c%% tests passed", ENVELOPE_ECHO_OVER, 0},

    {"GitHub", "##[error]Process completed with exit code", ENVELOPE_END, ENVELOPE_STAMPED},
    {"GitHub", "##[error]The operation was canceled", ENVELOPE_END, ENVELOPE_STAMPED},
    {"GitHub", "##[error]The action ", ENVELOPE_END, ENVELOPE_STAMPED},
    {"GitHub", "Post job cleanup.%$", ENVELOPE_END, ENVELOPE_STAMPED},
    {"Azure", "##[section]Finishing: ", ENVELOPE_END, ENVELOPE_STAMPED},
    {"GitHub, Azure", "##[endgroup]", ENVELOPE_DROP, ENVELOPE_STAMPED},
    {"GitHub, Azure", "##[%w]", ENVELOPE_UNMARK, ENVELOPE_STAMPED},
    {"GitLab", "section_end:%c:step_script", ENVELOPE_END, 0},
    {"GitLab", "section_%w:%c:", ENVELOPE_DROP, 0},
    {"Travis", "travis_time:end:", ENVELOPE_END, 0},
    {"Travis", "travis_%w:%w:", ENVELOPE_DROP, 0},
    {"Bazel", "==================== Test output for ", ENVELOPE_END, 0},
};

_Static_assert(COUNT_OF(envelopes) <= 64, "a set of rows is one uint64_t");

enum { LONGEST_NAME = 512, DECIMAL_SIGN = sizeof "2025-03-04T10:11:12" - 1 };

/* Several rows start with a stamp, and it is read once for them all. */
struct subject {
    struct span text;
    struct span after_stamp;
    double stamp;
};

static bool take_stamp(const struct subject *subject, struct envelope_match *match)
{
    if (match->rest.start == subject->text.start) {
        match->rest = subject->after_stamp;
        match->clock.time = subject->stamp;
    } else if (!stamp_take(&match->rest, &match->clock.time)) {
        return false;
    }
    match->clock.wall = match->clock.time;
    return true;
}

static bool take(struct span *rest, size_t length, struct span *taken)
{
    *taken = span_head(*rest, length);
    *rest = span_from(*rest, length);
    return length > 0;
}

/* Two stream fields in one shape name the stream together. */
static bool take_stream(struct envelope_match *match, size_t length)
{
    if (length == 0 || length > LONGEST_NAME)
        return false;
    const char *const start = match->stream.length ? match->stream.start : match->rest.start;
    match->rest = span_from(match->rest, length);
    match->stream = (struct span){start, (size_t)(match->rest.start - start)};
    return true;
}

static size_t count_while(struct span text, bool (*accepts)(char))
{
    size_t length = 0;
    while (length < text.length && accepts(text.start[length]))
        length++;
    return length;
}

static bool is_name_byte(char c)
{
    return is_word(c) || c == '-' || c == '.' || c == '+';
}

static bool is_alphanumeric(char c)
{
    return is_letter(c) || is_digit(c);
}

/* Services and derivations have a lower-case letter in their names; line numbers and "INTERNALERROR> " do not. */
static bool take_name(struct envelope_match *match)
{
    const size_t length = count_while(match->rest, is_name_byte);
    for (size_t i = 0; i < length; i++)
        if (match->rest.start[i] >= 'a' && match->rest.start[i] <= 'z')
            return take_stream(match, length);
    return false;
}

/* GitLab's is two hexadecimal digits and O or E: "01O". */
static bool is_gitlab_channel(struct span text)
{
    return is_digit(span_at(text, 0)) && is_alphanumeric(span_at(text, 1)) &&
           (span_at(text, 2) == 'O' || span_at(text, 2) == 'E');
}

static bool take_field(const struct subject *subject, const char *field, struct envelope_match *match)
{
    struct span *const rest = &match->rest;
    struct span ignored;
    switch (field[0]) {
    case 'T':
        return take_stamp(subject, match);
    case 't':
        return stamp_take_time(rest, &match->clock.time);
    case 'e':
        return span_take_decimal(rest, &match->clock.time);
    case ',':
        return true; /* the index has seen to it */
    case 'n':
        return take_name(match);
    case 'd':
        return take_stream(match, count_while(*rest, is_digit));
    case 'a':
        return take_stream(match, span_find_byte(span_head(*rest, LONGEST_NAME), field[1]));
    case 'h':
        return take(rest, count_while(*rest, is_letter), &match->channel);
    case 'g':
        return is_gitlab_channel(*rest) && take(rest, 3, &match->channel);
    case 'c':
        return take(rest, count_while(*rest, is_digit), &ignored);
    case 'w':
        return take(rest, count_while(*rest, is_letter), &ignored);
    case '_':
        *rest = span_trim_start(*rest);
        return true;
    case '$':
        return !span_trim_start(*rest).length;
    case '+':
        match->continues = span_skip(rest, "+");
        return match->continues || span_skip(rest, " ") || !rest->length;
    case 'p':
        match->continued = span_skip(rest, "P");
        return match->continued || span_skip(rest, "F");
    default:
        return span_skip(rest, "%");
    }
}

static bool fits(const struct subject *subject, const char *shape, struct envelope_match *match)
{
    for (; *shape; shape++) {
        if (*shape == '%') {
            if (!take_field(subject, ++shape, match))
                return false;
        } else if (span_at(match->rest, 0) == *shape) {
            match->rest = span_from(match->rest, 1);
        } else {
            return !match->rest.length && !shape[strspn(shape, " ")];
        }
    }
    return true;
}

bool envelope_find(struct envelope_index *index, uint64_t rows, struct span text, struct envelope_match *match)
{
    struct subject subject = {.text = text, .after_stamp = text};
    rows &= index->by_first_byte[(unsigned char)span_at(text, 0)];
    if (!rows)
        return false;
    if (rows & index->stamped && stamp_take_next(&index->latest_stamp, &subject.after_stamp, &subject.stamp))
        rows &= ~index->stamped | index->by_byte_after_stamp[(unsigned char)span_at(subject.after_stamp, 1)];
    else
        rows &= ~index->stamped;
    if (span_at(text, DECIMAL_SIGN) != ',')
        rows &= ~index->with_comma;
    if (rows & index->tabbed && span_find_byte(span_head(text, LONGEST_NAME), '\t') == NOT_FOUND)
        rows &= ~index->tabbed;
    if (rows & index->named)
        rows &=
            ~index->named | index->by_byte_after_name[(unsigned char)span_at(text, count_while(text, is_name_byte))];
    for (; rows; rows &= rows - 1) {
        const int row = __builtin_ctzll(rows);
        match->rest = text;
        match->stream.length = 0;
        match->clock = NO_CLOCK;
        match->continues = match->continued = false;
        if (fits(&subject, envelopes[row].shape, match)) {
            match->envelope = &envelopes[row];
            match->bit = UINT64_C(1) << row;
            match->clock.early = envelopes[row].traits & ENVELOPE_EARLY;
            return true;
        }
    }
    return false;
}

static bool may_start(const char *shape, char byte)
{
    if (shape[0] != '%')
        return shape[0] == byte || !shape[0];
    switch (shape[1]) {
    case 'n':
        return is_alphanumeric(byte);
    case 'a':
        return byte != ' ' && byte != '\0';
    case '_':
        return byte == ' ' || is_digit(byte);
    default:
        return is_digit(byte);
    }
}

void envelope_index_build(struct envelope_index *index)
{
    *index = (struct envelope_index){0};
    for (size_t row = 0; row < COUNT_OF(envelopes); row++) {
        const uint64_t bit = UINT64_C(1) << row;
        const char *const shape = envelopes[row].shape;
        const bool is_named = strncmp(shape, "%n", 2) == 0;
        const bool is_stamped = strncmp(shape, "%T", 2) == 0;
        for (size_t byte = 0; byte < COUNT_OF(index->by_first_byte); byte++) {
            index->by_first_byte[byte] |= may_start(shape, (char)byte) ? bit : 0;
            index->by_byte_after_name[byte] |= is_named && may_start(shape + 2, (char)byte) ? bit : 0;
            if (is_stamped && (shape[2] != ' ' || may_start(shape + 3, (char)byte)))
                index->by_byte_after_stamp[byte] |= bit;
        }
        index->named |= is_named ? bit : 0;
        index->stamped |= is_stamped ? bit : 0;
        index->with_comma |= strstr(shape, "%,") ? bit : 0;
        index->tabbed |= strchr(shape, '\t') ? bit : 0;
        index->prefixes |=
            envelopes[row].action == ENVELOPE_STRIP || strstr(shape, "%d") || envelopes[row].traits & ENVELOPE_WHEN_IDLE
                ? bit
                : 0;
        index->joining |= envelopes[row].traits & ENVELOPE_JOINS ? bit : 0;
    }
}
