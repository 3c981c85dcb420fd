#include "formats/ids.h"

#include "base/memory.h"
#include "base/table.h"
#include "formats/terminal.h"

/* What unittest reports under these names is no test: loading its owner runs it again. */
static const char *const fixtures[] = {".setUpClass", ".tearDownClass", ".setUpModule", ".tearDownModule"};

/* The loader stands in for a module that it could not import, or that skipped itself, with a test named after it. */
static const char *const stand_ins[] = {"unittest.loader._FailedTest.", "unittest.loader.ModuleSkipped.",
                                        "unittest.loader.ModuleImportFailure.", "unittest.loader.LoadTestsFailure."};

static void add_unittest_name(struct buffer *out, struct span id, const char *classname, const char *name)
{
    if (span_starts(id, "__main__.") && *classname && *name) {
        buffer_format(out, "%s.%s", classname, name);
    } else {
        for (size_t i = 0; i < COUNT_OF(stand_ins); i++)
            span_skip(&id, stand_ins[i]);
        buffer_add(out, id);
    }
    struct span dotted = buffer_span(out);
    for (size_t i = 0; i < COUNT_OF(fixtures); i++)
        span_chop(&dotted, fixtures[i]);
    out->length = dotted.length;
}

/* Replaces the contents of `out`. */
static void set_argument(struct buffer *out, enum runner_kind runner, const char *id, const char *classname,
                         const char *name)
{
    out->length = 0;
    /* Either runner would take "-x" for an option, and pytest reads further arguments from "@x". */
    if (*id == '-' || *id == '@')
        buffer_add_text(out, "./");
    if (runner == RUNNER_PYTEST)
        buffer_add_text(out, id);
    else
        add_unittest_name(out, span_of(id), classname, name);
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

void ids_add(struct writer *writer, enum runner_kind runner, const char *id, const char *classname, const char *name)
{
    struct buffer argument = {0};
    set_argument(&argument, runner, id, classname, name);
    add_argument(writer, buffer_span(&argument));
    buffer_free(&argument);
}

void ids_write(struct writer *writer, const struct tg_report *report)
{
    struct buffer argument = {0};
    struct arena copies = {0};
    struct table written = {0};
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++) {
            const struct tg_test *test = run->tests[t];
            set_argument(&argument, run->runner, test->id, test->classname, test->name);
            const struct span text = buffer_span(&argument);
            if (table_get(&written, text) != NOT_FOUND)
                continue;
            table_put(&written, span_of(span_is(text, test->id) ? test->id : arena_text(&copies, text)), 0);
            add_argument(writer, text);
        }
    }
    table_free(&written);
    arena_free(&copies);
    buffer_free(&argument);
}
