#include "write/junit_place.h"

/* Empty for a test that is known only by its heading, such as "TestCart.test_total". */
static struct span path_in_node_id(const char *id)
{
    struct span path = span_of(id);
    path = span_head(path, span_find_byte(path, '['));
    const size_t end = span_find(path, 0, "::");
    path = span_head(path, end);
    return span_contains(path, ".") && (end != NOT_FOUND || span_ends(path, ".py")) ? path : NO_SPAN;
}

static struct span last_part(struct span path)
{
    size_t start = path.length;
    while (start && path.start[start - 1] != '/' && path.start[start - 1] != '\\')
        start--;
    return span_from(path, start);
}

/* Whether a frame of the traceback is the test's own function. Its file is the one that the tree then has. */
static bool was_entered(const struct tg_test *test)
{
    struct span details = span_of(test->extra->details);
    for (struct span line; span_split(&details, '\n', &line);)
        if (span_chop(&line, test->name) && span_ends(line, ", in "))
            return true;
    return false;
}

/* Whether a dotted test's file is shown to be another module than its own, as when an inherited setUp fails. */
static bool failed_in_another_module(const struct tg_test *test)
{
    struct span module = span_of(test->file);
    if (!span_chop(&module, ".py") || !strchr(test->classname, '.'))
        return false;
    if (!span_chop(&module, "/__init__"))
        span_chop(&module, "\\__init__");
    struct span classname = span_of(test->classname);
    for (struct span part; span_split(&classname, '.', &part);)
        if (span_equal(part, last_part(module)) || span_is(part, "__main__"))
            return false;
    return span_contains(span_of(test->extra->details), "  File \"") && !was_entered(test);
}

struct own_place own_place_of(const struct tg_run *run, const struct tg_test *test)
{
    const struct own_place given = {span_of(test->file), test->extra->file_line};
    if (test->file && (test->status == TG_PASSED || test == run->failure))
        return given;
    if (run->runner->id_style == ID_DOTTED)
        return failed_in_another_module(test) ? (struct own_place){NO_SPAN, 0} : given;
    const struct span path = path_in_node_id(test->id);
    return !path.length || span_equal(path, given.file) ? given : (struct own_place){path, 0};
}
