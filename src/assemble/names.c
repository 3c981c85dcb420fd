#include "assemble/names.h"

#include "base/utf8.h"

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

void test_set_dotted_id(struct tg_test *test, const struct test_name *name, struct arena *arena)
{
    const size_t offset = name->owner.length ? name->owner.length + 1 : 0;
    char *id = arena_new(arena, offset + name->name.length + 1, 1);
    if (!id) {
        test->name = test->id;
        return;
    }
    if (offset) {
        memcpy(id, name->owner.start, name->owner.length);
        id[name->owner.length] = '.';
    }
    if (name->name.length)
        memcpy(id + offset, name->name.start, name->name.length);
    test->id = id;
    test->name = id + offset;
    if (!utf8_is_valid(span_of(id))) {
        test->id = arena_text(arena, span_of(id));
        test->name = span_from(span_of(test->id), strlen(arena_text(arena, (struct span){id, offset}))).start;
    }
}

struct span test_owner(const struct tg_test *test)
{
    return *test->id && test->name > test->id ? (struct span){test->id, (size_t)(test->name - test->id) - 1} : NO_SPAN;
}

static const char *share(struct assembly *assembly, const char **latest, struct span text)
{
    if (!*latest || !span_is(text, *latest))
        *latest = arena_text(assembly->arena, text);
    return *latest;
}

void test_set_classname(struct assembly *assembly, struct tg_test *test, const char *module, const char *runner)
{
    struct span owner = test_owner(test);
    if (!owner.length) {
        owner = span_of(module ? module : runner);
    } else if (module && (span_is(owner, "__main__") || span_starts(owner, "__main__."))) {
        buffer_set(&assembly->scratch, span_of(module));
        buffer_add(&assembly->scratch, span_from(owner, strlen("__main__")));
        owner = buffer_span(&assembly->scratch);
    }
    test->classname = share(assembly, &assembly->latest_classname, owner);
    assembly->latest_parent = NO_SPAN;
}

/* The path without ".py" and the names but the last, with dots between all their parts. */
static struct span classname_of(struct buffer *out, struct span path, struct span classes)
{
    span_chop(&path, ".py");
    buffer_set(out, path);
    for (size_t i = 0; i < out->length; i++)
        if (out->bytes[i] == '/' || out->bytes[i] == '\\')
            out->bytes[i] = '.';
    while (span_skip(&classes, "::")) {
        const struct span name = span_head(classes, span_find(classes, 0, "::"));
        buffer_add_byte(out, '.');
        buffer_add(out, name);
        classes = span_from(classes, name.length);
    }
    return buffer_span(out);
}

void test_set_node_id(struct assembly *assembly, struct tg_test *test, struct span id, const char *runner)
{
    test->id = arena_text(assembly->arena, id);
    id = span_of(test->id);
    const struct span plain = span_head(id, span_find_byte(id, '['));
    const struct span parent = assembly->latest_parent;
    /* Neighbours mostly differ only after the last "::". */
    if (parent.length && span_equal(span_head(plain, parent.length), parent) &&
        span_find_byte(span_from(plain, parent.length), ':') == NOT_FOUND) {
        test->classname = assembly->latest_classname;
        test->name = test->id + parent.length;
        test->file = assembly->latest_file;
        return;
    }
    const struct span path = span_head(plain, span_find(plain, 0, "::"));
    size_t last = path.length;
    for (size_t at = last; at != NOT_FOUND; at = span_find(plain, at + 2, "::"))
        last = at;
    const struct span classname =
        classname_of(&assembly->scratch, path, span_from(span_head(plain, last), path.length));
    test->classname = share(assembly, &assembly->latest_classname, classname.length ? classname : span_of(runner));
    if (path.length < plain.length)
        test->name = test->id + last + 2;
    else
        test->name = plain.length < id.length ? test->id : test->classname;
    if (span_contains(path, ".") || span_contains(path, "/"))
        test->file = share(assembly, &assembly->latest_file, path);
    assembly->latest_file = test->file;
    assembly->latest_parent = span_head(id, path.length < plain.length ? last + 2 : 0);
}
