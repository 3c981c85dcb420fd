#include "analysis/rerun_name.h"

#include "base/memory.h"

/* What unittest reports under these names is no test: loading its owner runs it again. */
static const char *const fixtures[] = {".setUpClass", ".tearDownClass", ".setUpModule", ".tearDownModule"};

/* The loader stands in for a module that it could not import, or that skipped itself, with a test named after it. */
static const char *const stand_ins[] = {"unittest.loader._FailedTest.", "unittest.loader.ModuleSkipped.",
                                        "unittest.loader.ModuleImportFailure.", "unittest.loader.LoadTestsFailure."};

static struct span without_fixture(struct span id)
{
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        span_chop(&id, fixtures[i]);
    return id;
}

/* Nothing can be loaded from __main__. Where the log does not name the script, its traceback does. */
static void add_script_name(struct buffer *out, const struct tg_test *test)
{
    struct span owner = span_of(test->classname);
    struct span script = span_of(test->file);
    if ((span_is(owner, "__main__") || span_starts(owner, "__main__.")) && span_chop(&script, ".py")) {
        size_t start = script.length;
        while (start && !strchr("/\\", script.start[start - 1]))
            start--;
        buffer_add(out, span_from(script, start));
        span_skip(&owner, "__main__");
    }
    buffer_add(out, owner);
    buffer_format(out, ".%s", test->name);
}

static void add_dotted_name(struct buffer *out, const struct tg_test *test)
{
    struct span id = span_of(test->id);
    if (span_starts(id, "__main__.") && *test->classname && *test->name) {
        add_script_name(out, test);
    } else {
        for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
            span_skip(&id, stand_ins[i]);
        buffer_add(out, id);
    }
    out->length = without_fixture(buffer_span(out)).length;
}

/* stestr takes regular expressions, and a scenario's id ends in "(name)". A dot matches itself well enough. */
static void add_pattern(struct buffer *out, const struct tg_test *test)
{
    struct buffer name = {0};
    add_dotted_name(&name, test);
    for (size_t i = 0; i < name.length; i++) {
        if (strchr("\\^$*+?{}[]|()", name.bytes[i]))
            buffer_add_byte(out, '\\');
        buffer_add_byte(out, name.bytes[i]);
    }
    buffer_free(&name);
}

/* Under --dist loadgroup, xdist prints "test_a.py::test_b[me@home]@group", which pytest cannot select. */
static void add_node_id(struct buffer *out, const struct tg_test *test)
{
    const struct span id = span_of(test->id);
    const struct span names = span_from(id, span_find(id, 0, ".py::"));
    size_t group = span_find_byte(names, '@');
    if (span_find_byte(names, '[') < group) {
        const size_t end = span_find_last_byte(names, ']') + 1;
        group = span_at(names, end) == '@' ? end : NOT_FOUND;
    }
    buffer_add(out, span_head(id, id.length - span_from(names, group).length));
}

/* sympy's bin/test takes files, and runs nothing for "test_a.py::test_b". */
static void add_path(struct buffer *out, const struct tg_test *test)
{
    const struct span id = span_of(test->id);
    buffer_add(out, span_head(id, span_find(id, 0, "::")));
}

void rerun_name_of_test(struct buffer *out, const struct tg_run *run, const struct tg_test *test)
{
    static const struct {
        const char *runner;
        void (*add)(struct buffer *out, const struct tg_test *test);
    } exceptions[] = {{"sympy", add_path}, {"stestr", add_pattern}};
    void (*add)(struct buffer *, const struct tg_test *) =
        run->runner->id_style == ID_NODE ? add_node_id : add_dotted_name;
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (strcmp(run->runner->name, exceptions[i].runner) == 0)
            add = exceptions[i].add;
    out->length = 0;
    /* Any runner would take "-x" for an option, and pytest reads further arguments from "@x". */
    if (*test->id == '-' || *test->id == '@')
        buffer_add_text(out, "./");
    add(out, test);
}
