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

static void add_unittest_name(struct buffer *out, struct span id, const char *classname, const char *name)
{
    if (span_starts(id, "__main__.") && *classname && *name) {
        buffer_format(out, "%s.%s", classname, name);
    } else {
        for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
            span_skip(&id, stand_ins[i]);
        buffer_add(out, id);
    }
    out->length = without_fixture(buffer_span(out)).length;
}

void rerun_name(struct buffer *out, const struct runner *runner, const char *id, const char *classname,
                const char *name)
{
    out->length = 0;
    /* Either runner would take "-x" for an option, and pytest reads further arguments from "@x". */
    if (*id == '-' || *id == '@')
        buffer_add_text(out, "./");
    if (runner->id_style == ID_NODE)
        buffer_add_text(out, id);
    else
        add_unittest_name(out, span_of(id), classname, name);
}

/* Nothing can be loaded from __main__. Where the log does not name the script, its traceback does. */
void rerun_name_of_test(struct buffer *out, const struct tg_run *run, const struct tg_test *test)
{
    struct buffer classname = {0};
    struct span owner = span_of(test->classname);
    struct span script = span_of(test->file);
    if ((span_is(owner, "__main__") || span_starts(owner, "__main__.")) && span_chop(&script, ".py")) {
        size_t start = script.length;
        while (start && !strchr("/\\", script.start[start - 1]))
            start--;
        buffer_add(&classname, span_from(script, start));
        span_skip(&owner, "__main__");
    }
    buffer_add(&classname, owner);
    rerun_name(out, run->runner, test->id, buffer_text(&classname), test->name);
    buffer_free(&classname);
}

bool rerun_is_fixture(const struct tg_test *test)
{
    return without_fixture(span_of(test->id)).length != strlen(test->id);
}
