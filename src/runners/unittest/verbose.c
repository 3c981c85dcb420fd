#include "runners/unittest/verbose.h"

#include "runners/unittest/copy.h"
#include "runners/unittest/dialects.h"
#include "runners/unittest/dots.h"

enum { MOST_SEPARATORS_TRIED = 8 };

/* One line on its way to events. */
struct verbose {
    struct unittest *parser;
    struct event_sink *sink;
    const struct line *line;
    unsigned result_traits;
};

/* Nothing is left to read. */
#define LINE_DONE ((struct span){0})

static struct event event_of(const struct verbose *verbose, enum event_kind kind, const struct result *result)
{
    struct buffer *reason = verbose->sink->scratch;
    reason->length = 0;
    result_add_reason(reason, result);
    return (struct event){kind,
                          result->confidence,
                          result->status,
                          verbose->result_traits | (result->reason_is_quoted ? TRAIT_MAY_BE_NAMELESS : 0U),
                          result->rule,
                          .text = span_trim(buffer_span(reason)),
                          .output = result->before,
                          .duration = result->duration,
                          .has_duration = result->has_duration};
}

static void emit_result(const struct verbose *verbose, struct span text, const struct event *result)
{
    struct event_sink *sink = verbose->sink;
    const bool is_taken = result->confidence && !(sink->view.traits & TRAIT_COARSE_RESULTS) && sink->take(sink, result);
    if (is_taken)
        verbose->parser->last_skip_lacks_duration = result->status == TG_SKIPPED && !result->has_duration;
    else if (starts_captured_output(text) && EMIT(sink, EVENT_COPY_START, .rule = RULE("unittest.output-copy")) &&
             sink->view.is_open)
        verbose->parser->copy_line = verbose->line->number;
    /* A doubtful result stays in the output, in case a better one follows. */
    if (is_taken ? result->confidence < CONFIDENCE_ALONE && !result->has_duration
                 : span_trim(text).length || text.start == verbose->line->text.start)
        EMIT(sink, EVENT_OUTPUT, .text = text);
}

/* Text that names no test: a result, or output. */
static void read_unnamed(const struct verbose *verbose, struct span text)
{
    const struct result result = result_read(text);
    const struct event event = event_of(verbose, EVENT_RESULT, &result);
    emit_result(verbose, text, &event);
}

/* The offset of " ... " from `from` on. Its last space may have been trimmed away. */
static size_t find_separator(struct span text, size_t from)
{
    const size_t at = span_find(text, from, " ... ");
    return at == NOT_FOUND && text.length >= from + 4 && span_ends(text, " ...") ? text.length - 4 : at;
}

static struct span after_separator(struct span text, size_t at)
{
    return span_from(span_from(text, at), strlen(" ... "));
}

/* Whether a test's name comes next, perhaps after output that lacked a line break. */
static bool leads_to_test(struct span text)
{
    struct name name;
    return name_find(text, &name) && name_is_convincing(&name) &&
           (!name.before.length || (span_starts(name.after, " ...") && !span_contains(name.before, " ... ")));
}

/* Whether the line below a name starts another test. A docstring may look like that, but one run has one layout. */
static bool is_next_test(struct span first_line, struct span text)
{
    struct name first;
    struct name next;
    if (!name_find(text, &next) || next.before.length || !name_is_convincing(&next))
        return false;
    if (name_find(first_line, &first) && first.is_repeated && !next.is_repeated && !next.is_fixture)
        return false;
    return span_starts(next.after, " ...") || span_starts(next.after, " [") || span_starts(next.after, " (");
}

/* The separator that ends a docstring or a subtest's parameters, which may hold " ... " themselves. */
static size_t end_of_free_text(struct span text)
{
    const size_t first = find_separator(text, 0);
    size_t at = first;
    for (int tries = 0; tries < MOST_SEPARATORS_TRIED && at != NOT_FOUND; tries++, at = find_separator(text, at + 1)) {
        const struct span rest = after_separator(text, at);
        if (!rest.length || result_read(rest).confidence == CONFIDENCE_ALONE || leads_to_test(rest))
            return at;
    }
    return first;
}

/* Before 3.11 nothing shows where output without a line break ends and a name starts, but the usual "test". */
static void separate_output(const struct run_view *view, struct name *name)
{
    const struct span method = name->test.name;
    const struct span previous = span_of(view->is_open ? view->test_name : NULL);
    if (name->is_repeated || name->before.length || span_starts(method, "test") ||
        !span_contains(name->test.owner, ".") || span_starts(name->test.owner, "unittest.loader.") ||
        (previous.length && !span_starts(previous, "test") && !span_starts(previous, "setUp") &&
         !span_starts(previous, "tearDown")))
        return;
    const size_t start = span_find(method, 1, "test_");
    if (start != NOT_FOUND && method.start[start - 1] != '_') {
        name->before = span_head(method, start);
        name->test.name = span_from(method, start);
    }
}

static struct event start_of(const struct name *name)
{
    struct event start = {EVENT_TEST_START, CONFIDENCE_ALONE, .rule = RULE("unittest.test"), .test = name->test};
    start.traits = (name->is_repeated ? TRAIT_NAMES_EACH_RESULT : 0U) | (name->is_fixture ? TRAIT_FIXTURE : 0U);
    if (!name_is_convincing(name)) {
        start.confidence = CONFIDENCE_FIRST_WORD;
        start.rule = RULE("unittest.unusual-name");
    } else if (name->before.length && !name->is_fixture) {
        start.confidence = CONFIDENCE_AT_END;
        start.rule = RULE("unittest.test-after-output");
    }
    start.rule = name->rule ? name->rule : start.rule;
    return start;
}

/* Emits a test's start, and its result unless another name comes first in `rest`. Returns what is left to read. */
static struct span emit_start(struct verbose *verbose, struct event start, struct span before, struct span rest)
{
    if (before.length)
        read_unnamed(verbose, before);
    const struct result result = result_read(rest);
    struct event event = event_of(verbose, EVENT_RESULT, &result);
    start.result = &event;
    verbose->parser->last_skip_lacks_duration = false;
    verbose->parser->interrupted.line = 0;
    /* Only output that is not empty gets a heading. */
    if (verbose->parser->copy_line && verbose->parser->copy_line + 1 == verbose->line->number &&
        !verbose->sink->view.is_running) {
        start.confidence = CONFIDENCE_FIRST_WORD;
        start.rule = RULE("unittest.name-starts-copy");
    }
    if (!verbose->sink->take(verbose->sink, &start))
        return LINE_DONE;
    if (rest.length >= strlen("a (b.C) ...") && (result.confidence != CONFIDENCE_ALONE || result.reason.length))
        return rest;
    emit_result(verbose, rest, &event);
    return LINE_DONE;
}

static bool read_subtest(const struct verbose *verbose, struct span text)
{
    struct result result = result_read(after_separator(text, end_of_free_text(text)));
    result.rule = RULE("unittest.subtest");
    const struct event event = event_of(verbose, EVENT_SUBTEST, &result);
    return result.confidence == CONFIDENCE_ALONE && verbose->sink->take(verbose->sink, &event);
}

static bool is_subtest(const struct run_view *view, const struct name *name)
{
    return (span_starts(name->after, " [") || span_starts(name->after, " (")) &&
           test_name_is(&name->test, view->test_id);
}

static struct span hold(const struct verbose *verbose, struct span text, bool is_convincing)
{
    struct held_name *held = &verbose->parser->held;
    buffer_set(&held->text, text);
    held->line = verbose->line->number;
    held->begun = verbose->sink->begun;
    held->is_convincing = is_convincing;
    if (is_convincing)
        EMIT(verbose->sink, EVENT_DECORATION, .rule = RULE("unittest.name-over-docstring"));
    return LINE_DONE;
}

/* A line, or what follows " ... " on it. Returns what is left to read, which is all of it if it names no test. */
static struct span read_named(struct verbose *verbose, struct span text)
{
    const struct run_view *view = &verbose->sink->view;
    struct name name;
    if (!name_find(text, &name) || (name.before.length && line_looks_wrapped(verbose->line)))
        return text;
    /* Without a result a docstring follows, and any " ... " was in the parameters. */
    if (is_subtest(view, &name))
        return read_subtest(verbose, name.after) ? LINE_DONE : hold(verbose, text, true);
    separate_output(view, &name);
    if (!span_trim(name.after).length)
        return hold(verbose, text, name_is_convincing(&name) && !name.before.length);
    struct event start = start_of(&name);
    const bool is_doubtful = start.confidence == CONFIDENCE_FIRST_WORD;
    if ((!span_starts(name.after, " ... ") && !span_is(name.after, " ...")) ||
        (is_doubtful && (!name_has_owner(&name) || view->is_running)))
        return text;
    return emit_start(verbose, start, name.before, after_separator(name.after, 0));
}

/* What follows " ... ". Before 3.11 a test whose subtests fail prints no result, so that can be any number of names. */
static void read_rest(struct verbose *verbose, struct span text)
{
    while (text.start) {
        const struct span rest = read_named(verbose, text);
        if (rest.start == text.start) {
            read_unnamed(verbose, text);
            return;
        }
        text = rest;
    }
}

/* The line after a name without " ... " is its docstring, or shows that it was no name. */
static bool read_docstring(struct verbose *verbose, struct held_name held)
{
    const struct span first_line = buffer_span(&held.text);
    const struct span text = verbose->line->text;
    struct span doctest = span_head(text, find_separator(text, 0));
    if (doctest.length == text.length || is_next_test(first_line, text))
        return false;
    struct name name;
    const bool has_owner = name_find(first_line, &name);
    if (has_owner && is_subtest(&verbose->sink->view, &name)) {
        read_subtest(verbose, text);
        return true;
    }
    if (has_owner)
        separate_output(&verbose->sink->view, &name);
    else
        name = name_of_bare(first_line);
    struct event start = start_of(&name);
    start.confidence = has_owner ? start.confidence : CONFIDENCE_FIRST_WORD;
    if (span_skip(&doctest, "Doctest: ")) {
        name = name_of_doctest(first_line, doctest);
        start = (struct event){EVENT_TEST_START, CONFIDENCE_ALONE,
                               .traits = verbose->sink->view.traits & TRAIT_NAMES_EACH_RESULT,
                               .rule = RULE("unittest.doctest"), .test = name.test};
    } else if (start.confidence == CONFIDENCE_FIRST_WORD && !name_has_owner(&name) && !name_is_dotted_test(&name)) {
        return false;
    }
    if (held.line == verbose->parser->interrupted.line) {
        start.confidence = CONFIDENCE_AT_END;
        start.rule = RULE("unittest.docstring-after-output");
    }
    const size_t end = end_of_free_text(text);
    start.line = held.line;
    start.begun = held.begun;
    start.text = span_trim(span_head(text, end));
    verbose->result_traits = end == find_separator(text, 0) ? 0 : TRAIT_MAY_BE_QUOTED;
    read_rest(verbose, emit_start(verbose, start, name.before, after_separator(text, end)));
    return true;
}

/* "anything ... ok". While a test is running, that is its output. */
static bool read_bare(struct verbose *verbose, size_t separator)
{
    const struct span text = verbose->line->text;
    const struct result result = result_read(text);
    if (!separator || verbose->sink->view.is_running || (result.reason.length && result.before.length < separator) ||
        line_looks_wrapped(verbose->line))
        return false;
    const size_t end = end_of_free_text(text);
    const struct span rest = after_separator(text, end);
    struct span bare = span_head(text, rest.length ? end : separator);
    /* A doctest's first line may have been lost in output without a line break. */
    span_skip(&bare, "Doctest: ");
    const struct name name = name_of_bare(bare);
    const bool is_convincing =
        name_is_dotted_test(&name) && (!rest.length || result_read(rest).confidence == CONFIDENCE_ALONE);
    if (EMIT(verbose->sink, EVENT_TEST_START, is_convincing ? CONFIDENCE_ALONE : CONFIDENCE_FIRST_WORD,
             .rule = is_convincing ? RULE("unittest.dotted-name") : RULE("unittest.docstring-for-name"),
             .test = name.test))
        read_unnamed(verbose, rest);
    return true;
}

void unittest_verbose_read(struct unittest *parser, struct event_sink *sink, const struct line *line)
{
    struct verbose verbose = {parser, sink, line, 0};
    if (parser->held.line) {
        const struct held_name held = parser->held;
        if (!line->text.length)
            return;
        parser->held.line = 0;
        if (read_docstring(&verbose, held))
            return;
        read_unnamed(&verbose, buffer_span(&held.text));
        /* No test was there to print it. Writing its line break may have let buffered output through. */
        if (held.is_convincing && sink->view.is_open && !sink->view.is_running) {
            parser->held.text = parser->interrupted.text;
            parser->interrupted = held;
        }
    } else if (parser->interrupted.line && span_contains(line->text, " ... ")) {
        const bool is_docstring = read_docstring(&verbose, parser->interrupted);
        parser->interrupted.line = 0;
        if (is_docstring)
            return;
    }
    if (dialects_read_progress(parser, sink, line))
        return;

    const size_t separator = find_separator(line->text, 0);
    if (separator == NOT_FOUND && may_be_bare_name(line->text)) {
        hold(&verbose, line->text, false);
        return;
    }
    const struct span rest = read_named(&verbose, line->text);
    if (rest.start != line->text.start)
        read_rest(&verbose, rest);
    else if (separator == NOT_FOUND ? !unittest_dots_read(sink, line) : !read_bare(&verbose, separator))
        read_unnamed(&verbose, line->text);
}
