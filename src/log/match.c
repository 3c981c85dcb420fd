#include "log/match.h"

#include "base/memory.h"
#include "base/stamp.h"

#include <stdlib.h>

enum { LONGEST_NAME = 512, MOST_FIELDS = 32 };

/* A row in a list of those that start alike. */
struct link {
    const struct envelope *row;
    const char *after; /* its shape after that common start */
    struct link *next;
};

struct row_lists {
    struct link *by_first_byte[256];
    struct link *by_first_field[MOST_FIELDS]; /* the field is read once for each list */
    uint32_t fields_by_byte[256]; /* a bit for each of those lists that a line with this first byte can match */
};

struct envelope_index {
    struct row_lists sets[ROW_SET_COUNT];
    struct stamp_memo latest_stamp;
    struct link links[];
};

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
    if (!match->stream.length) {
        match->stream.start = match->rest.start;
        match->first_field = length;
    }
    match->rest = span_from(match->rest, length);
    match->stream.length = (size_t)(match->rest.start - match->stream.start);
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
    const size_t length = is_alphanumeric(span_at(match->rest, 0)) ? count_while(match->rest, is_name_byte) : 0;
    for (size_t i = 0; i < length; i++)
        if (match->rest.start[i] >= 'a' && match->rest.start[i] <= 'z')
            return take_stream(match, length);
    return false;
}

/* The lines of "/nix/store/HASH-python3.13-demo-1.4.drv" stand behind "python3.13-demo> ". */
static bool take_derivation(struct envelope_match *match)
{
    struct span path = span_head(match->rest, span_find_byte(match->rest, '\''));
    const struct span after = span_from(match->rest, path.length);
    span_chop(&path, ".drv");
    const size_t hash_end = span_find_byte(path, '-');
    if (hash_end == NOT_FOUND)
        return false;
    const struct span name = span_from(path, hash_end + 1);
    size_t length = 0;
    while (length < name.length && (name.start[length] != '-' || is_letter(span_at(name, length + 1))))
        length++;
    match->stream = span_head(name, length);
    match->rest = after;
    return true;
}

/* GitLab's is two hexadecimal digits and O or E: "01O". */
static bool is_gitlab_channel(struct span text)
{
    return is_digit(span_at(text, 0)) && is_alphanumeric(span_at(text, 1)) &&
           (span_at(text, 2) == 'O' || span_at(text, 2) == 'E');
}

/* Goes to the first place at which the literal text that starts `shape` stands. */
static bool skip_to_literal(struct span *rest, const char *shape)
{
    const struct span literal = {shape, strcspn(shape, "%")};
    while ((*rest = span_from(*rest, span_find_byte(*rest, shape[0]))).length) {
        if (span_equal(span_head(*rest, literal.length), literal))
            return true;
        *rest = span_from(*rest, 1);
    }
    return false;
}

/* `field` is the letter after a "%", and `text` the whole line. */
static bool take_field(struct envelope_index *index, const char *field, struct span text, struct envelope_match *match)
{
    struct span *const rest = &match->rest;
    struct span ignored;
    switch (field[0]) {
    case 'T':
        if (!stamp_take_next(&index->latest_stamp, rest, &match->clock.time))
            return false;
        match->clock.wall = match->clock.time;
        return true;
    case 't':
        return stamp_take_time(rest, &match->clock.time);
    case 'e':
        return span_take_decimal(rest, &match->clock.time);
    case ',':
        return span_at(text, sizeof index->latest_stamp.text) == ',';
    case 'n':
        return take_name(match);
    case 'd':
        return take_stream(match, count_while(*rest, is_digit));
    case 'a':
        return span_at(*rest, 0) != ' ' && take_stream(match, span_find_byte(span_head(*rest, LONGEST_NAME), '\t'));
    case 'x':
        return take_derivation(match);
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
    case '*':
        return skip_to_literal(rest, field + 1);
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

/* Goes on from match->rest with what is left of a shape. */
static bool fits(struct envelope_index *index, const char *shape, struct span text, struct envelope_match *match)
{
    for (; *shape; shape++) {
        if (*shape == '%') {
            if (!take_field(index, ++shape, text, match))
                return false;
        } else if (match->rest.length && match->rest.start[0] == *shape) {
            match->rest.start++;
            match->rest.length--;
        } else {
            return !match->rest.length && !shape[strspn(shape, " ")];
        }
    }
    return true;
}

static void start_match(struct envelope_match *match, struct span text)
{
    match->rest = text;
    match->stream.length = 0;
    match->clock = NO_CLOCK;
    match->continues = match->continued = false;
}

static bool accept(struct envelope_match *match, const struct envelope *row)
{
    match->envelope = row;
    match->clock.early = row->traits & ENVELOPE_EARLY;
    return true;
}

bool envelope_fits(struct envelope_index *index, const struct envelope *row, struct span text,
                   struct envelope_match *match)
{
    start_match(match, text);
    return fits(index, row->shape, text, match) && accept(match, row);
}

/* Only spares work: for a field that is not listed, any byte will do. */
static bool may_start(const char *shape, char byte)
{
    if (shape[0] != '%')
        return !shape[0] || shape[0] == byte;
    switch (shape[1]) {
    case 'T':
    case 't':
    case 'c':
    case 'd':
    case 'g':
        return is_digit(byte);
    case 'n':
        return is_alphanumeric(byte);
    case '_':
        return byte == ' ' || byte == '\t' || may_start(shape + 2, byte);
    default:
        return true;
    }
}

/* A look at two bytes, which rules out most rows. */
static inline bool may_go_on(const struct link *link, struct span rest)
{
    return link->after[0] == '%' || !link->after[0] || rest.length < 2 ||
           (link->after[0] == rest.start[0] && may_start(link->after + 1, rest.start[1]));
}

static bool find_after_field(struct envelope_index *index, const struct link *link, struct span text,
                             struct envelope_match *match)
{
    start_match(match, text);
    if (!take_field(index, link->row->shape + 1, text, match))
        return false;
    const struct span rest = match->rest;
    const size_t stream_length = match->stream.length;
    const struct line_clock clock = match->clock;
    for (; link; link = link->next) {
        if (!may_go_on(link, rest))
            continue;
        if (fits(index, link->after, text, match))
            return accept(match, link->row);
        start_match(match, rest);
        match->stream.length = stream_length;
        match->clock = clock;
    }
    return false;
}

bool envelope_find(struct envelope_index *index, enum row_set set, struct span text, struct envelope_match *match)
{
    const struct row_lists *const lists = &index->sets[set];
    const unsigned char first = (unsigned char)span_at(text, 0);
    for (const struct link *link = lists->by_first_byte[first]; link; link = link->next)
        if (may_go_on(link, span_from(text, 1)) && envelope_fits(index, link->row, text, match))
            return true;
    for (uint32_t fields = lists->fields_by_byte[first]; fields; fields &= fields - 1)
        if (find_after_field(index, lists->by_first_field[__builtin_ctz(fields)], text, match))
            return true;
    return false;
}

static bool is_in_set(const struct envelope *row, enum row_set set)
{
    if (set == ROWS_AWAITED || row->traits & ENVELOPE_AWAITED)
        return set == ROWS_AWAITED && row->traits & ENVELOPE_AWAITED;
    if (set == ROWS_INNER)
        return !(row->traits & ENVELOPE_OUTERMOST);
    if (set == ROWS_WITHIN_RUN)
        return row->action != ENVELOPE_STRIP && !(row->traits & ENVELOPE_IDLE);
    return set == ROWS_ALL || row->traits & ENVELOPE_JOINS;
}

static void append(struct row_lists *lists, struct link *link)
{
    const char *const shape = link->row->shape;
    const bool starts_with_field = shape[0] == '%';
    struct link **end = &lists->by_first_byte[(unsigned char)shape[0]];
    if (starts_with_field) {
        size_t list = 0;
        while (lists->by_first_field[list] && lists->by_first_field[list]->row->shape[1] != shape[1])
            list++;
        for (size_t byte = 0; byte < COUNT_OF(lists->fields_by_byte); byte++)
            lists->fields_by_byte[byte] |= (uint32_t)may_start(shape, (char)byte) << list;
        end = &lists->by_first_field[list];
    }
    link->after = shape + 1 + starts_with_field;
    while (*end)
        end = &(*end)->next;
    *end = link;
}

struct envelope_index *envelope_index_new(const struct envelope *rows, size_t count)
{
    struct envelope_index *index = memory_new(1, sizeof *index + ROW_SET_COUNT * count * sizeof(struct link));
    if (!index)
        return NULL;
    struct link *link = index->links;
    for (enum row_set set = ROWS_ALL; set < ROW_SET_COUNT; set++) {
        for (size_t i = 0; i < count; i++) {
            if (is_in_set(&rows[i], set)) {
                link->row = &rows[i];
                append(&index->sets[set], link++);
            }
        }
    }
    return index;
}

void envelope_index_free(struct envelope_index *index)
{
    free(index);
}
