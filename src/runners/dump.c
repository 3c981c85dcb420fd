#include "runners/dump.h"

#include "base/memory.h"
#include "runners/crash.h"
#include "runners/plain.h"
#include "runners/pytest/pytest.h"
#include "runners/unittest/dots.h"
#include "runners/unittest/unittest.h"

enum { LONGEST_DOTS = 128, MOST_LINES_AFTER_DOTS = 50 };

static const char traceback_start[] = "Traceback (most recent call last):";

bool dump_ends_before(const struct dump *dump, const struct line *line)
{
    static const char *const parts[] = {" ",     "File \"", "Thread 0x", "Current thread",      "Stack (most", "~~~~~",
                                        "+++++", "^",       "<",         "Python runtime state"};
    if (dump->is_complete)
        return true;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_starts(line->text, parts[i]))
            return false;
    struct span type;
    struct span message;
    const bool is_exception =
        span_contains(span_head(buffer_span(&dump->text.kept), 2 * (size_t)LONGEST_DOTS), traceback_start) &&
        exception_parse(line->text, &type, &message);
    return line->text.length && !dump->after_frame && !is_exception && !span_starts(line->text, "KeyboardInterrupt");
}

/* This meets every line of a build's output, so one byte rules out most. */
static bool starts_dump(struct span text)
{
    text = span_trim_end(text);
    switch (span_last(text)) {
    case ':':
        return span_ends(text, traceback_start);
    case '+':
    case '!':
        return crash_cause(text).length;
    default:
        return span_contains(text, "Fatal Python error: ") ||
               span_contains(span_head(text, LONGEST_DOTS), "Windows fatal exception: ");
    }
}

static void count_dots(struct dump *dump, const struct line *line)
{
    if (dump->dots_line && line->number - dump->dots_line > MOST_LINES_AFTER_DOTS) {
        dump->dots = (struct counts){0};
        dump->dots_line = 0;
    }
    if (unittest_dots_count_leading(line->text, &dump->dots))
        dump->dots_line = line->number;
}

bool dump_read(struct dump *dump, const struct line *line)
{
    if (!dump->text.kept.length) {
        count_dots(dump, line);
        if (!starts_dump(line->text))
            return false;
        dump->line = line->number;
    }
    struct span type;
    struct span message;
    clip_add_line(&dump->text, line->text);
    dump->is_complete = span_starts(line->text, "KeyboardInterrupt") ||
                        (!dump->after_frame && exception_parse(line->text, &type, &message) && message.length);
    /* Where indentation was lost, only its place tells a line of source. */
    dump->after_frame = span_starts(line->text, "File \"") && span_contains(line->text, ", in ");
    return true;
}

/* The file of the outermost frame, if that is a test module being run as a script, or the runner being started. */
static struct span failed_script(struct span text, struct patterns *patterns)
{
    struct frame frame = {0};
    for (struct span rest = text, line; !frame.file.length && span_split(&rest, '\n', &line);)
        frame_parse(patterns, line, &frame);
    if (!span_is(frame.function, "<module>") || crash_cause(text).length)
        return NO_SPAN;
    const struct span base = path_base(frame.file);
    return span_starts(base, "test_") || span_ends(base, "_test.py") || span_ends(base, "tests.py") ? frame.file
                                                                                                    : NO_SPAN;
}

static const struct parser *failed_loader(struct span text, struct patterns *patterns)
{
    static const char *const pytest_start[] = {"/_pytest/config/__init__.py", NULL};
    static const char *const unittest_start[] = {"/unittest/loader.py", NULL};
    struct frame frame;
    if (!span_contains(text, ", in <module>") || crash_cause(text).length)
        return NULL;
    if (span_contains(text, ", in _prepareconfig") && crash_find_test(patterns, text, pytest_start, &frame))
        return &pytest_parser;
    if (span_contains(text, "/bin/test\", line ") && span_contains(text, "import sympy\n"))
        return &sympy_parser;
    const bool is_unittests =
        span_contains(text, ", in parseArgs") && crash_find_test(patterns, text, unittest_start, &frame);
    return is_unittests || failed_script(text, patterns).length ? &unittest_parser : NULL;
}

const struct parser *dump_parser(const struct dump *dump, struct patterns *patterns)
{
    const struct span text = buffer_span(&dump->text.kept);
    struct frame frame;
    for (size_t i = 0; i < parser_count && crash_cause(text).length; i++)
        if (parsers[i]->harness && crash_find_test(patterns, text, parsers[i]->harness, &frame))
            return parsers[i];
    return dump->is_complete ? failed_loader(text, patterns) : NULL;
}

void dump_emit(const struct dump *dump, struct event_sink *sink)
{
    const struct span text = span_trim_end(buffer_span(&dump->text.kept));
    EMIT(sink, EVENT_RUN_START, .line = dump->line);
    if (crash_cause(text).length) {
        EMIT(sink, EVENT_DOTS, .traits = TRAIT_MIXED, .line = dump->line, .counts = &dump->dots);
        EMIT(sink, EVENT_OUTPUT, .rule = RULE("dump.crash"), .line = dump->line, .text = text);
        return;
    }
    const struct span script = failed_script(text, sink->patterns);
    buffer_set(sink->scratch, script.length ? script : span_of("the runner"));
    buffer_add_text(sink->scratch, " failed before it ran any test");
    EMIT(sink, EVENT_RUN_FAILURE, .traits = TRAIT_NEVER_STARTED, .rule = RULE("dump.failed-start"), .line = dump->line,
         .text = buffer_span(sink->scratch));
    EMIT(sink, EVENT_TRACEBACK, .line = dump->line, .text = text);
}

void dump_clear(struct dump *dump)
{
    clip_clear(&dump->text);
    dump->is_complete = dump->after_frame = false;
}
