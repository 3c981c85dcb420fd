/* testtools.run: "Tests running...", no progress, headings that give ids, and no rule above the total. */
#include "runners/traceback.h"
#include "runners/unittest/dialects.h"

enum { UNDER_WAY = 1 };

/* Any script could print these words, so they open no run. */
static bool read_progress(const struct unittest *parser, unsigned *state, struct event_sink *sink,
                          const struct line *line)
{
    (void)parser;
    if (sink->view.is_open || !span_is(span_trim_end(line->text), "Tests running..."))
        return false;
    *state = UNDER_WAY;
    return EMIT(sink, EVENT_DECORATION, .rule = RULE("testtools.start"));
}

/* A subtest: "m.T.test_a (i=1)". */
static void correct_heading(unsigned state, struct span text, struct name *name)
{
    const struct span id = span_head(text, span_find_byte(text, ' '));
    const struct span after = span_from(text, id.length);
    if (state != UNDER_WAY || name->test.owner.length || !(span_starts(after, " (") || span_starts(after, " [")))
        return;
    *name = name_of_bare(id);
    name->after = after;
    name->rule = RULE("testtools.subtest");
}

static bool lacks_closing_rule(unsigned state)
{
    return state == UNDER_WAY;
}

/* It prints "OK" or "FAILED (failures=3)", and no other count. */
static const char *correct_counts(unsigned state, struct counts *counts)
{
    const bool is_own = state == UNDER_WAY && (counts->failed ? counts->word_count == 2 && counts->statuses[TG_FAILED]
                                                              : counts->word_count == 1);
    counts->joins_failures = is_own && counts->failed;
    return is_own ? RULE("testtools.outcome") : NULL;
}

/* A test's attachments, each as "name: {{{text}}}", stand above its traceback and may hold others. */
static void explain(struct patterns *patterns, struct span text, struct span name, struct failure *failure)
{
    const struct span first_line = span_head(text, span_find_byte(text, '\n'));
    if (!span_contains(first_line, ": {{{") && !span_is(first_line, "Empty attachments:") &&
        !span_is(first_line, "Binary content:"))
        return;
    struct span rest = text;
    for (size_t end; (end = span_find(rest, 0, "}}}\n")) != NOT_FOUND;)
        rest = span_from(rest, end + strlen("}}}\n"));
    if (rest.length < text.length)
        *failure = traceback_explain(patterns, rest, NO_SPAN, name);
}

const struct dialect testtools_dialect = {.first_bytes = "T",
                                          .read_progress = read_progress,
                                          .correct_heading = correct_heading,
                                          .lacks_closing_rule = lacks_closing_rule,
                                          .correct_counts = correct_counts,
                                          .forgets_each_run = true,
                                          .explain = explain};
