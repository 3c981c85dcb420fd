#include "write/junit_names.h"

#include "write/xml.h"

#include <inttypes.h>

/* Both together must stay under 1,000 bytes after escaping, with room for the digests and a repeat's number. */
enum { LONGEST_PAIR = 940, LONGEST_CLASSNAME = 400 };

/* A set no larger than this stays in the cache, where a hint would only cost a second hash. */
enum { MOST_CACHED_SLOTS = 1 << 16 };

/* The same on every machine, because a dashboard's history follows the name. */
static uint64_t digest(struct span text)
{
    uint64_t state = 1;
    for (size_t i = 0; i < text.length; i++)
        state = (state ^ (unsigned char)text.start[i]) * 0x100000001B3U;
    return (state ^ (state >> 31) ^ text.length) * 0x9E3779B97F4A7C15U;
}

static size_t escaped_size(const struct buffer *text)
{
    size_t size = 0;
    for (size_t i = 0; i < text->length; i++)
        size += xml_escaped_size(text->bytes[i]);
    return size;
}

/* Returns the escaped size of what is kept. */
static size_t shorten(struct buffer *text, size_t most)
{
    size_t size = 0;
    for (size_t i = 0; i < text->length; i++) {
        size += xml_escaped_size(text->bytes[i]);
        if (size > most) {
            const uint64_t whole = digest(buffer_span(text));
            text->length = span_head_utf8(buffer_span(text), i).length;
            buffer_format(text, "...%08" PRIx64, whole >> 32);
            return most;
        }
    }
    return size;
}

static uint64_t pair_digest(const struct junit_names *names, struct span name)
{
    return names->classname_hash * 3 + table_hash(name);
}

/* Counts a use of the present pair, and returns how many there have been. */
static size_t count_use(struct junit_names *names)
{
    const uint64_t pair = pair_digest(names, buffer_span(&names->name));
    if (digests_add(&names->used, pair))
        return 1;
    const size_t before = table_get(&names->repeated, (struct span){(const char *)&pair, sizeof pair});
    const uint64_t *key = &pair;
    if (before == NOT_FOUND) {
        uint64_t *lasting = arena_new(&names->keys, 1, sizeof *lasting);
        if (!lasting)
            return 1;
        *lasting = pair;
        key = lasting;
    }
    const size_t uses = before == NOT_FOUND ? 2 : before + 1;
    table_put(&names->repeated, (struct span){(const char *)key, sizeof *key}, uses);
    return uses;
}

static void note_classname(struct junit_names *names, const char *given)
{
    names->given_classname = given;
    names->classname_hash = table_hash(buffer_span(&names->classname));
    names->escaped_classname.length = 0;
    xml_add_escaped(&names->escaped_classname, buffer_span(&names->classname), true);
}

void junit_names_choose(struct junit_names *names, struct span prefix, const char *classname, const char *name)
{
    if (classname != names->given_classname) {
        buffer_set(&names->classname, prefix);
        if (prefix.length)
            buffer_add_byte(&names->classname, '.');
        buffer_add_text(&names->classname, *classname ? classname : "unknown");
        note_classname(names, classname);
    }
    buffer_set(&names->name, span_of(*name ? name : "unknown"));

    if ((names->classname.length + names->name.length) * xml_escaped_size('"') > LONGEST_PAIR &&
        escaped_size(&names->classname) + escaped_size(&names->name) > LONGEST_PAIR) {
        shorten(&names->name, LONGEST_PAIR - shorten(&names->classname, LONGEST_CLASSNAME));
        note_classname(names, NULL);
    }

    /* A test may really be called "name (2)", so the numbered name is counted too. */
    const size_t length = names->name.length;
    for (size_t uses = count_use(names); uses > 1; uses = count_use(names)) {
        buffer_format(&names->name, " (%zu)", uses);
        if (count_use(names) == 1)
            break;
        names->name.length = length;
    }
}

void junit_names_expand(struct buffer *out, const char *pattern, const char *env)
{
    static const char separators[] = " .-_:/";
    out->length = 0;
    struct span rest = span_of(pattern);
    for (size_t at; (at = span_find(rest, 0, "{env}")) != NOT_FOUND;) {
        buffer_add(out, span_head(rest, at));
        buffer_add_text(out, env);
        rest = span_from(rest, at + strlen("{env}"));
        if (!env)
            rest = span_from(rest, span_count_leading(rest, separators));
        while (!env && !rest.length && out->length && strchr(separators, span_last(buffer_span(out))))
            out->length--;
    }
    buffer_add(out, rest);
}

void junit_names_expect(const struct junit_names *names, const char *name)
{
    if (names->used.capacity > MOST_CACHED_SLOTS)
        digests_expect(&names->used, pair_digest(names, span_of(name)));
}

void junit_names_free(struct junit_names *names)
{
    buffer_free(&names->classname);
    buffer_free(&names->escaped_classname);
    buffer_free(&names->name);
    digests_free(&names->used);
    table_free(&names->repeated);
    arena_free(&names->keys);
    names->given_classname = NULL;
}
