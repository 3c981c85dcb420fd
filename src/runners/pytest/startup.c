#include "runners/pytest/startup.h"

#include "runners/pytest/section.h"

enum { MOST_LINES = 200 };

struct startup {
    enum { STARTUP_NONE, STARTUP_USAGE, STARTUP_FRAMES, STARTUP_EXCEPTION } phase;
    size_t line;
};

static const char error_pattern[] =
    "^ERROR: (?:file (?:or directory )?not found: |(?:module|file) or package not found: |not found: \\S*?(?:\\.py|::)|"
    "found no collectors for |Missing required plugins: |Unknown config option: |"
    "Wrong expression passed to '-[km]'|while parsing the following warning configuration|"
    "(?:directory|package) argument cannot contain ::|path cannot contain \\[\\] parametrization|"
    "\\S++ 'minversion' requires pytest|Directory '.*' not found\\. Check your '--rootdir')";

bool pytest_startup_read_error(struct event_sink *sink, struct span text)
{
    if (!span_starts(text, "ERROR: ") || !patterns_match(sink->patterns, error_pattern, text))
        return false;
    if (!sink->view.is_open)
        EMIT(sink, EVENT_RUN_START);
    return EMIT(sink, EVENT_RUN_FAILURE, .traits = TRAIT_NEVER_STARTED, .rule = RULE("pytest.cannot-start"),
                .text = span_from(text, strlen("ERROR: ")));
}

static bool may_start(struct span text)
{
    return span_starts(text, "ERROR: ") || span_starts(text, "ImportError while loading conftest ");
}

static void read_first_line(struct startup *startup, struct event_sink *sink, struct span text)
{
    if (span_starts(text, "ERROR: usage: ") && span_contains(text, " [file_or_dir]")) {
        startup->phase = STARTUP_USAGE;
        EMIT(sink, EVENT_RUN_START, .rule = RULE("pytest.usage"));
    } else if (span_starts(text, "ImportError while loading conftest ")) {
        startup->phase = STARTUP_FRAMES;
        span_chop(&text, ".");
        EMIT(sink, EVENT_RUN_START);
        EMIT(sink, EVENT_RUN_FAILURE, .traits = TRAIT_NEVER_STARTED, .rule = RULE("pytest.conftest"), .text = text);
    } else {
        pytest_startup_read_error(sink, text);
    }
}

static void end_run(void *state, struct event_sink *sink)
{
    struct startup *startup = state;
    if (startup->phase == STARTUP_USAGE)
        EMIT(sink, EVENT_RUN_FAILURE, .traits = TRAIT_NEVER_STARTED, .text = span_of("usage error"));
    startup->phase = STARTUP_NONE;
}

static bool read_line(void *state, struct event_sink *sink, const struct line *line)
{
    struct startup *startup = state;
    const struct span text = span_trim_end(line->text);
    const bool is_exception = span_starts(text, "E ") || span_is(text, "E");
    const size_t error = span_find(text, 0, ": error: ");
    if (!sink->view.is_open) {
        startup->line = line->number;
        read_first_line(startup, sink, text);
    } else if (startup->phase == STARTUP_USAGE && error != NOT_FOUND) {
        startup->phase = STARTUP_NONE;
        EMIT(sink, EVENT_RUN_FAILURE, .traits = TRAIT_NEVER_STARTED, .rule = RULE("pytest.usage-error"),
             .text = span_from(text, error + strlen(": error: ")));
    } else if (line->number - startup->line < MOST_LINES &&
               (!text.length || (startup->phase == STARTUP_FRAMES && text.start[0] != '=') ||
                (startup->phase == STARTUP_EXCEPTION && is_exception))) {
        startup->phase = is_exception ? STARTUP_EXCEPTION : startup->phase;
        EMIT(sink, EVENT_TRACEBACK, .text = text);
    } else {
        EMIT(sink, EVENT_END);
    }
    return false;
}

const struct parser pytest_startup_parser = {"pytest",  FAMILY_PLAIN, ACTIVITY_BUSY, sizeof(struct startup),
                                             may_start, read_line,    end_run,       .explain = section_explain};
