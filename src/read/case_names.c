#include "read/case_names.h"

#include "base/buffer.h"

static void add_replacing_dots(struct buffer *out, struct span text, const char *separator)
{
    for (struct span part; span_split(&text, '.', &part);) {
        buffer_add(out, part);
        if (text.length)
            buffer_add_text(out, separator);
    }
}

/* How much of `dotted` spells `file`, or 0. An inherited test's file is that of its base class, and does not. */
static size_t length_of_file(struct span dotted, struct span file)
{
    span_chop(&file, ".py");
    for (size_t i = 0; i < file.length; i++)
        if (span_at(dotted, i) != (file.start[i] == '/' || file.start[i] == '\\' ? '.' : file.start[i]))
            return 0;
    return file.length == dotted.length || span_at(dotted, file.length) == '.' ? file.length : 0;
}

/* Classes are capitalised by custom, and modules are not. */
static size_t length_of_module(struct span dotted)
{
    for (size_t dot; (dot = span_find_last_byte(dotted, '.')) != NOT_FOUND; dotted.length = dot) {
        const struct span part = span_from(dotted, dot + 1);
        const char initial = span_at(part, span_count_leading(part, "_"));
        if (initial < 'A' || initial > 'Z')
            break;
    }
    return dotted.length;
}

/* A collection error has no classname, and its dotted path for a name. */
static void add_node_id(struct buffer *id, struct case_names names)
{
    const struct span dotted = names.classname.length ? names.classname : names.name;
    size_t path = length_of_file(dotted, names.file);
    if (path) {
        for (size_t i = 0; i < names.file.length; i++)
            buffer_add(id, names.file.start[i] == '\\' ? span_of("/") : span_head(span_from(names.file, i), 1));
    } else if (span_ends(dotted, ".txt") || span_ends(dotted, ".rst") || span_ends(dotted, ".md")) {
        path = dotted.length;
        const size_t extension = span_find_last_byte(dotted, '.');
        add_replacing_dots(id, span_head(dotted, extension), "/");
        buffer_add(id, span_from(dotted, extension));
    } else {
        path = names.classname.length ? length_of_module(dotted) : dotted.length;
        add_replacing_dots(id, span_head(dotted, path), "/");
        buffer_add_text(id, ".py");
    }
    if (path < dotted.length) {
        buffer_add_text(id, "::");
        add_replacing_dots(id, span_from(dotted, path + 1), "::");
    }
    if (names.classname.length) {
        buffer_add_text(id, "::");
        buffer_add(id, names.name);
    }
}

/* We give one its dotted path for both names. So does pytest a function that is called after its top-level module. */
static bool is_our_collection_error(struct case_names names, const struct tg_test *test)
{
    return test->status == TG_ERRORED && span_equal(names.classname, names.name) &&
           (span_contains(names.name, ".") ||
            span_contains(span_of(test->extra->details), "while importing test module"));
}

/* xmlrunner names a fixture "setUpClass (module.Class)", without a classname. */
static struct case_names with_owner_as_classname(struct case_names names)
{
    const size_t open = span_find(names.name, 0, " (");
    struct span owner = span_from(span_from(names.name, open), 2);
    if (names.classname.length || !span_chop(&owner, ")"))
        return names;
    return (struct case_names){owner, span_head(names.name, open), names.file};
}

void case_names_apply(struct case_names names, const struct runner *runner, struct tg_test *test, struct arena *arena)
{
    struct buffer id = {0};
    if (runner->id_style == ID_NODE) {
        if (is_our_collection_error(names, test))
            names.classname = NO_SPAN;
        add_node_id(&id, names);
        names.classname = names.classname.length ? names.classname : names.name;
    } else {
        names = with_owner_as_classname(names);
        buffer_add(&id, names.classname);
        if (names.classname.length)
            buffer_add_byte(&id, '.');
        buffer_add(&id, names.name);
    }
    test->id = arena_text(arena, buffer_span(&id));
    test->classname = arena_text(arena, names.classname);
    test->name = arena_text(arena, names.name);
    buffer_free(&id);
}

struct span case_name_without_subtest(struct span name)
{
    size_t method = 0;
    while (is_word(span_at(name, method)))
        method++;
    const struct span rest = span_from(name, method);
    const bool is_subtest =
        (span_starts(rest, " (") || span_starts(rest, " [")) && (span_ends(rest, ")") || span_ends(rest, "]"));
    return method && is_subtest ? span_head(name, method) : name;
}

struct span case_name_without_number(struct span name)
{
    struct span rest = name;
    if (!span_chop(&rest, ")") || !is_digit(span_last(rest)))
        return name;
    while (is_digit(span_last(rest)))
        rest.length--;
    return span_chop(&rest, " (") ? rest : name;
}
