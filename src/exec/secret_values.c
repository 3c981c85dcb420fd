#include "exec/secret_values.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    SHORTEST_PIECE = 4,      /* of a value's start or end, next to a runner's sign that it has left text out */
    SHORTEST_VALUE = 6,      /* less would be a word or a number that any text has */
    SHORTEST_RANDOM = 8,     /* for a random value or piece, wherever it stands */
    SHORTEST_PARAMETER = 12, /* for any value between the brackets of an id */
    SHORTEST_ANY = 24,       /* for any piece of free text */
    RANDOM_CHANGES = 3,
};

static bool is_among(struct span word, const char *const *words, size_t count, bool may_end_in)
{
    for (size_t i = 0; i < count; i++)
        if (may_end_in ? span_ends(word, words[i]) : span_is(word, words[i]))
            return true;
    return false;
}

/* By whole words, so that TOKENIZERS_PARALLELISM and KEYBOARD are none. */
static bool is_secret_name(struct span name)
{
    static const char *const endings[] = {"TOKEN",     "TOKENS",    "SECRET",     "SECRETS",    "PASSWORD",
                                          "PASSWORDS", "PASSWD",    "PASSPHRASE", "CREDENTIAL", "CREDENTIALS",
                                          "APIKEY",    "ACCESSKEY", "SECRETKEY",  "PRIVATEKEY"};
    static const char *const words[] = {"KEY",           "KEYS",  "PASS", "PWD", "PAT",    "AUTH",
                                        "AUTHORIZATION", "CREDS", "DSN",  "JWT", "WEBHOOK"};
    static const char *const places[] = {"_FILE", "_PATH", "_DIR", "_SOCK", "_NAME", "_USER", "_USERNAME"};
    struct buffer upper = {0};
    for (size_t i = 0; i < name.length; i++) {
        const char byte = name.start[i];
        buffer_add_byte(&upper, (char)(byte >= 'a' && byte <= 'z' ? byte - 'a' + 'A' : is_letter(byte) ? byte : '_'));
    }
    struct span rest = buffer_span(&upper);
    const bool is_place = span_is(rest, "PWD") || is_among(rest, places, COUNT_OF(places), true);
    bool is_secret = false;
    for (struct span word; !is_place && span_split(&rest, '_', &word);)
        is_secret |= is_among(word, endings, COUNT_OF(endings), true) || is_among(word, words, COUNT_OF(words), false);
    buffer_free(&upper);
    return is_secret;
}

/* As it is, and as Python's repr shows it. */
static void add_value(struct buffer *text, struct span value)
{
    static const char plain[] = "\\'\n\r\t";
    static const char escaped[] = "\\'nrt";
    buffer_add(text, value);
    buffer_add_byte(text, '\0');
    const size_t start = text->length;
    const bool has_double_quote = span_contains(value, "\"");
    for (size_t i = 0; i < value.length; i++) {
        const char *const special = value.start[i] != '\'' || has_double_quote ? strchr(plain, value.start[i]) : NULL;
        buffer_add_text(text, special ? "\\" : "");
        buffer_add(text, (struct span){special ? escaped + (special - plain) : value.start + i, 1});
    }
    if (text->length - start == value.length)
        text->length = start;
    else
        buffer_add_byte(text, '\0');
}

static size_t bucket_of(const char *bytes)
{
    uint32_t four = 0;
    memcpy(&four, bytes, sizeof four);
    return (four * UINT32_C(2654435761) >> 16) % SECRET_BUCKETS;
}

struct secret_values *secret_values_new(char *const *variables)
{
    struct buffer text = {0};
    buffer_add_byte(&text, '\0');
    for (; *variables; variables++) {
        const struct span pair = span_of(*variables);
        const struct span name = span_head(pair, span_find_byte(pair, '='));
        const struct span value = span_trim(span_from(pair, name.length + 1));
        if (value.length >= SHORTEST_VALUE && is_secret_name(name))
            add_value(&text, value);
    }
    struct secret_values *values = text.length > 1 ? memory_new(1, sizeof *values) : NULL;
    size_t *next = values ? memory_new(text.length, sizeof *next) : NULL;
    if (!next) {
        free(values);
        buffer_free(&text);
        return NULL;
    }
    values->text = text;
    values->next = next;
    for (size_t place = text.length - SHORTEST_PIECE; place > 0; place--) {
        size_t *first = &values->first[bucket_of(text.bytes + place)];
        next[place] = *first;
        *first = place;
    }
    return values;
}

/* Digits among letters, or capitals that start no word: "k7Qw2Zr9", and neither "postgres15" nor "TestSecretKey". */
static bool looks_random(struct span piece)
{
    size_t changes = 0;
    for (size_t i = 1; i < piece.length; i++) {
        const char before = piece.start[i - 1];
        const char byte = piece.start[i];
        const bool is_capital = byte >= 'A' && byte <= 'Z';
        const bool starts_word = span_count_leading(span_from(piece, i + 1), "abcdefghijklmnopqrstuvwxyz") >= 2;
        changes += (is_digit(before) && is_letter(byte)) || (is_letter(before) && is_digit(byte)) ||
                   (before >= 'a' && before <= 'z' && is_capital && !starts_word);
    }
    return piece.length >= SHORTEST_RANDOM && changes >= RANDOM_CHANGES;
}

/* pytest's "...", unittest's "[35 chars]" and our own " [... cut ...] ". */
static bool starts_with_gap(struct span after)
{
    size_t count = 0;
    return span_starts(after, "...") || span_starts(after, " [...") ||
           (span_skip(&after, "[") && span_take_count(&after, &count) && span_starts(after, " chars]"));
}

static bool ends_with_gap(struct span before)
{
    return span_ends(before, "...") || span_ends(before, "...] ") || span_ends(before, " chars]");
}

/* `piece` is part of `text`, and equal to what stands at `source` among the values. */
static bool must_be_masked(struct span text, struct span piece, const char *source, enum text_kind kind)
{
    const struct span before = span_head(text, (size_t)(piece.start - text.start));
    const struct span after = span_from(text, before.length + piece.length);
    const bool is_start = !source[-1];
    const bool is_end = !source[piece.length];
    if (kind == TEXT_NAME)
        return is_start && is_end &&
               (looks_random(piece) || (piece.length >= SHORTEST_PARAMETER && span_contains(before, "[")));
    if (piece.length >= SHORTEST_ANY || looks_random(piece))
        return true;
    const bool is_cut_before = ends_with_gap(before);
    const bool is_cut_after = starts_with_gap(after);
    const bool starts_word = !is_word(span_last(before)) || !is_word(*piece.start) ||
                             (before.length > 1 && before.start[before.length - 2] == '\\');
    const bool ends_word = !is_word(span_at(after, 0)) || !is_word(span_last(piece));
    if (is_start && is_end)
        return (starts_word && ends_word) || (piece.length >= SHORTEST_PARAMETER && !span_contains(piece, "_"));
    /* pprint breaks a long string at its spaces. */
    if ((is_start || is_end) && piece.length >= SHORTEST_PARAMETER && span_contains(span_trim(piece), " "))
        return true;
    return (is_cut_before || (is_start && starts_word)) && (is_cut_after || (is_end && ends_word));
}

/* The length of the longest piece at `offset` that has to be masked, or 0. */
static size_t secret_at(const struct secret_values *values, struct span text, size_t offset, enum text_kind kind)
{
    const struct span rest = span_from(text, offset);
    size_t longest = 0;
    for (size_t place = values->first[bucket_of(rest.start)]; place; place = values->next[place]) {
        const char *const source = values->text.bytes + place;
        size_t length = 0;
        while (length < rest.length && source[length] && source[length] == rest.start[length])
            length++;
        /* The first dot of a gap may be the value's next byte as well. */
        if (length && source[length] && rest.start[length - 1] == '.')
            length--;
        if (length >= SHORTEST_PIECE && length > longest && must_be_masked(text, span_head(rest, length), source, kind))
            longest = length;
    }
    return longest;
}

bool secret_values_mask(const struct secret_values *values, struct span text, enum text_kind kind, struct buffer *out)
{
    size_t copied = 0;
    out->length = 0;
    for (size_t offset = 0; offset + SHORTEST_PIECE <= text.length;) {
        const size_t length = secret_at(values, text, offset, kind);
        if (length) {
            buffer_add(out, span_from(span_head(text, offset), copied));
            buffer_add_text(out, "***");
            copied = offset + length;
        }
        offset += length ? length : 1;
    }
    if (copied)
        buffer_add(out, span_from(text, copied));
    return copied;
}

void secret_values_free(struct secret_values *values)
{
    if (!values)
        return;
    buffer_free(&values->text);
    free(values->next);
    free(values);
}
