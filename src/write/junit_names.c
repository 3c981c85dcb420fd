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
    uint64_t *key = arena_new(&names->keys, 1, sizeof *key);
    if (!key)
        return 1;
    *key = pair;
    size_t *uses = table_at(&names->repeated, (struct span){(const char *)key, sizeof *key});
    if (!uses)
        return 1;
    *uses = *uses == NOT_FOUND ? 2 : *uses + 1;
    return *uses;
}

static void note_classname(struct junit_names *names, const char *given)
{
    names->given_classname = given;
    names->classname_hash = table_hash(buffer_span(&names->classname));
    names->classname_is_plain = xml_is_plain(buffer_span(&names->classname));
}

void junit_names_choose(struct junit_names *names, const char *prefix, const char *classname, const char *name)
{
    if (classname != names->given_classname) {
        buffer_set(&names->classname, span_of(prefix));
        if (prefix)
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
    names->is_plain = names->classname_is_plain && xml_is_plain(buffer_span(&names->name));

    /* A test may really be called "name (2)", so the numbered name is counted too. */
    const size_t length = names->name.length;
    for (size_t uses = count_use(names); uses > 1; uses = count_use(names)) {
        buffer_format(&names->name, " (%zu)", uses);
        if (count_use(names) == 1)
            break;
        names->name.length = length;
    }
}

void junit_names_expect(const struct junit_names *names, const char *name)
{
    if (names->used.capacity > MOST_CACHED_SLOTS)
        digests_expect(&names->used, pair_digest(names, span_of(name)));
}

void junit_names_free(struct junit_names *names)
{
    buffer_free(&names->classname);
    buffer_free(&names->name);
    digests_free(&names->used);
    table_free(&names->repeated);
    arena_free(&names->keys);
    names->given_classname = NULL;
}
