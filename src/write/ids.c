#include "write/ids.h"

#include "base/memory.h"
#include "base/table.h"
#include "write/terminal.h"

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

/* Replaces the contents of `out`. */
static void set_argument(struct buffer *out, const struct runner *runner, const char *id, const char *classname,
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
static void set_test_argument(struct buffer *out, const struct tg_run *run, const struct tg_test *test)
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
    set_argument(out, run->runner, test->id, buffer_text(&classname), test->name);
    buffer_free(&classname);
}

static void add_argument(struct writer *writer, struct span argument)
{
    /* An empty argument would make pytest run everything. */
    if (!argument.length)
        return;
    if (writer->options->null)
        buffer_add(&writer->text, argument);
    else
        terminal_add_plain(&writer->text, argument);
    buffer_add_byte(&writer->text, writer->options->null ? '\0' : '\n');
    writer_drain(writer);
}

void ids_add(struct writer *writer, const struct runner *runner, const char *id, const char *classname,
             const char *name)
{
    struct buffer argument = {0};
    set_argument(&argument, runner, id, classname, name);
    add_argument(writer, buffer_span(&argument));
    buffer_free(&argument);
}

struct argument_set {
    struct table table;
    struct arena copies;
};

static bool has(const struct argument_set *set, struct span argument)
{
    return table_get(&set->table, argument) != NOT_FOUND;
}

static void keep(struct argument_set *set, struct span argument)
{
    table_put(&set->table, span_of(arena_text(&set->copies, argument)), 0);
}

static void free_set(struct argument_set *set)
{
    table_free(&set->table);
    arena_free(&set->copies);
}

/* Whether the class or the module of a dotted name is in the set. */
static bool has_owner(const struct argument_set *owners, struct span name)
{
    const struct span parent = span_head(name, span_find_last_byte(name, '.'));
    return parent.length < name.length &&
           (has(owners, parent) || has(owners, span_head(parent, span_find_last_byte(parent, '.'))));
}

/* The classes and modules that are rerun whole for the sake of a fixture: unittest would run their tests twice. */
static void find_owners(struct argument_set *owners, const struct tg_run *run, struct buffer *argument)
{
    for (size_t t = 0; run->runner->id_style == ID_DOTTED && t < run->test_count; t++) {
        const struct tg_test *test = run->tests[t];
        if (without_fixture(span_of(test->id)).length == strlen(test->id))
            continue;
        set_test_argument(argument, run, test);
        keep(owners, buffer_span(argument));
    }
}

void ids_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer argument = {0};
    struct argument_set owners = {0};
    struct argument_set written = {0};
    for (size_t r = 0; r < report->runs.count; r++)
        find_owners(&owners, report->runs.items[r], &argument);
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++) {
            const struct tg_test *test = run->tests[t];
            set_test_argument(&argument, run, test);
            const struct span text = buffer_span(&argument);
            if (has(&written, text) || (run->runner->id_style == ID_DOTTED && has_owner(&owners, text)))
                continue;
            keep(&written, text);
            add_argument(writer, text);
        }
    }
    free_set(&owners);
    free_set(&written);
    buffer_free(&argument);
}
