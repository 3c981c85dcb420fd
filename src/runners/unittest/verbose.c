#include "runners/unittest/verbose.h"

#include "runners/crash.h"
#include "runners/unittest/dialects.h"
#include "runners/unittest/entry.h"
#include "runners/unittest/unittest.h"

/* Bare lines that no run has claimed within this many lines are forgotten. */
enum { PATIENCE = 2000, MOST_DOTS_TRIED = 8, MOST_BARE_LINES_PASSED = 64 };

/* Text that names no test: a verdict, or output. */
static enum progress_event read_loose(struct progress *progress, struct span text, const struct line *line)
{
    struct entry *entry = progress_current(progress);
    const struct verdict verdict = verdict_read(text);
    if (entry && progress->awaits_duration && verdict.has_duration) {
        entry->test->duration = verdict.duration;
        entry->test->duration_source = DURATION_RUNNER;
        progress->awaits_duration = false;
        return PROGRESS_HINT;
    }
    if (!progress->certain && verdict.reason_is_quoted && (!entry || entry_has_verdict(entry))) {
        progress->evidence->leading_skips++;
        progress->latest_line = line->number;
        return PROGRESS_NOTHING;
    }
    /* Only a whole verdict can follow a whole verdict, but for the nameless ones of fixtures. */
    const bool is_late = entry && entry_has_whole_verdict(entry) && verdict.fit != FIT_WHOLE &&
                         verdict.status == TG_PASSED && !verdict.has_duration && entry->fit != FIT_NONE;
    /* Nameless verdicts of fixtures can come after mirrored output too. */
    const bool is_mirrored = entry && entry->mirrors && entry->bad_fit == FIT_WHOLE && !verdict.reason_is_quoted;
    const bool lacks_duration = progress->evidence->is_timed && !verdict.has_duration && verdict.status != TG_SKIPPED;
    if (!entry || verdict.fit == FIT_NONE || is_late || lacks_duration || entry->is_retried || is_mirrored ||
        entry->is_vague) {
        if (entry && starts_captured_output(text)) {
            entry->mirrors = true;
            progress->mirror_end = progress->evidence->entry_count;
        }
        if (span_trim(text).length || text.start == line->text.start)
            progress_add_output(progress, text);
        progress->evidence->bare_lines_end_it &= !span_trim(text).length;
        return PROGRESS_NOTHING;
    }
    const bool is_first = verdict.fit == FIT_WHOLE && !entry_has_whole_verdict(entry);
    /* A doubtful verdict stays in the output, in case a better one follows. */
    progress_judge(progress, &verdict, line);
    if (verdict.fit != FIT_WHOLE && !verdict.has_duration)
        progress_add_output(progress, text);
    return is_first ? PROGRESS_VERDICT : verdict.fit == FIT_WHOLE ? PROGRESS_HINT : PROGRESS_NOTHING;
}

/* The offset of " ... " from `from` on. Its last space may have been trimmed away. */
static size_t find_dots(struct span text, size_t from)
{
    const size_t at = span_find(text, from, " ... ");
    return at == NOT_FOUND && text.length >= from + 4 && span_ends(text, " ...") ? text.length - 4 : at;
}

static struct span after_dots(struct span text, size_t dots)
{
    return span_from(text, dots + strlen(" ... "));
}

static bool starts_with_test(struct span text)
{
    struct description description;
    return description_find(text, &description) && !description.before.length &&
           description_is_convincing(&description);
}

/* What the runner or the test wrote after a docstring or a subtest's parameters, which may hold " ... " themselves. */
static struct span after_free_text(struct span text)
{
    const size_t first = find_dots(text, 0);
    size_t dots = first;
    for (int tries = 0; tries < MOST_DOTS_TRIED && dots != NOT_FOUND; tries++, dots = find_dots(text, dots + 1)) {
        const struct span rest = after_dots(text, dots);
        if (!rest.length || verdict_read(rest).fit == FIT_WHOLE || starts_with_test(rest))
            return rest;
    }
    return after_dots(text, first);
}

/* Before 3.11 nothing shows where output without a line break ends and a name starts, but the usual "test". */
static void separate_output(const struct progress *progress, struct description *description)
{
    const struct entry *previous = progress_current(progress);
    if (description->repeats_name || description->before.length || span_starts(description->name, "test") ||
        !span_contains(description->owner, ".") || span_starts(description->owner, "unittest.loader.") ||
        (previous && progress->certain && strncmp(previous->test->name, "test", 4) != 0 &&
         previous->kind == ENTRY_TEST))
        return;
    const size_t start = span_find(description->name, 1, "test_");
    if (start != NOT_FOUND && description->name.start[start - 1] != '_') {
        description->before = span_head(description->name, start);
        description->name = span_from(description->name, start);
    }
}

/* The latest entry, past the bare lines that it may have printed between two verdicts. */
static const struct entry *latest_named(const struct progress *progress)
{
    const struct entry *entry = progress_current(progress);
    for (int tries = 0; tries < MOST_BARE_LINES_PASSED && progress->certain && entry->kind == ENTRY_BARE; tries++)
        entry--;
    return entry;
}

/* A second verdict follows only one that was not ok. Since 3.15 a doctest prints ok even after failing subtests. */
static bool is_repeat(const struct progress *progress, const struct description *description, struct span rest)
{
    const struct entry *previous = latest_named(progress);
    if (!previous || !description->repeats_name || previous->is_retried ||
        (previous->bad_fit == FIT_NONE && previous->test->status == TG_PASSED) ||
        !description_names(description, previous->test))
        return false;
    const struct verdict verdict = verdict_read(rest);
    return verdict.fit == FIT_WHOLE && (verdict.status != TG_PASSED || previous->has_subtests) && !verdict.has_duration;
}

static enum entry_kind kind_of(const struct progress *progress, const struct description *description, struct span rest)
{
    if (!description_is_convincing(description))
        return ENTRY_BARE;
    if (description_is_fixture(description))
        return ENTRY_FIXTURE;
    if (is_repeat(progress, description, rest))
        return ENTRY_REPEAT;
    if (description->before.length)
        return progress->certain ? ENTRY_GLUED : ENTRY_BARE;
    return ENTRY_TEST;
}

static bool has_crashed(const struct progress *progress)
{
    const struct entry *entry = progress_current(progress);
    if (!progress->certain || entry->mirrors || (!progress->output.kept.length && !progress->after.kept.length))
        return false;
    const bool in_flight = !entry_has_verdict(entry);
    const struct span text = buffer_span(in_flight ? &progress->output.kept : &progress->after.kept);
    struct frame frame;
    return crash_cause(text).length &&
           (in_flight || crash_find_test(progress->findings->gleaning, text, unittest_runner.harness, &frame));
}

static bool read_subtest(struct progress *progress, struct span rest, const struct line *line)
{
    const struct verdict verdict = verdict_read(rest);
    if (verdict.fit != FIT_WHOLE)
        return false;
    if (latest_named(progress) != progress_current(progress))
        progress_resume(progress, (size_t)(latest_named(progress) - progress->evidence->entries) + 1);
    struct entry *entry = progress_current(progress);
    entry_add_subtest_verdict(entry, &verdict, progress->findings->gleaning);
    stopwatch_stop(&progress->evidence->watch, entry->test, line);
    return true;
}

static bool is_subtest(const struct progress *progress, const struct description *description)
{
    const struct entry *entry = latest_named(progress);
    return entry && (span_starts(description->after, " [") || span_starts(description->after, " (")) &&
           description_names(description, entry->test);
}

static void hold(struct progress *progress, struct span text, bool is_convincing, const struct line *line)
{
    buffer_set(&progress->pending, text);
    progress->pending_line = line->number;
    progress->pending_begun = line_begun(line, progress->findings->previous_time);
    progress->pending_is_convincing = is_convincing;
}

/* A line, or what follows " ... " on it. Returns the text that is left to read, or has a NULL start. */
static struct span read_named(struct progress *progress, struct span text, const struct line *line,
                              enum progress_event *event)
{
    struct description description;
    if (!description_find(text, &description) || (description.before.length && line_looks_wrapped(line)))
        return text;
    if (is_subtest(progress, &description)) {
        /* Without a verdict a docstring follows, and any " ... " was in the parameters. */
        if (!read_subtest(progress, after_free_text(description.after), line))
            hold(progress, text, true, line);
        *event = PROGRESS_HINT;
        return (struct span){0};
    }
    separate_output(progress, &description);
    if (!span_trim(description.after).length) {
        hold(progress, text, description_is_convincing(&description) && !description.before.length, line);
        *event = *event == PROGRESS_NOTHING && progress->pending_is_convincing ? PROGRESS_HINT : *event;
        return (struct span){0};
    }
    const struct entry *previous = progress_current(progress);
    const struct span rest = after_dots(description.after, 0);
    const enum entry_kind kind = kind_of(progress, &description, rest);
    if ((!span_starts(description.after, " ... ") && !span_is(description.after, " ...")) ||
        (kind == ENTRY_BARE &&
         (!description_has_owner(&description) || (progress->certain && !entry_has_verdict(previous)))))
        return text;
    if (kind != ENTRY_BARE && *event == PROGRESS_NOTHING && has_crashed(progress)) {
        *event = PROGRESS_RESTART;
        return (struct span){0};
    }
    if (description.before.length)
        read_loose(progress, description.before, line);
    if (!progress_begin(progress, &description, kind, line))
        return (struct span){0};
    *event = kind == ENTRY_BARE && *event == PROGRESS_NOTHING ? PROGRESS_NOTHING : PROGRESS_TEST;
    return rest;
}

/* What follows " ... ". Before 3.11 a test whose subtests fail prints no verdict, so that can be any number of names.
 */
static enum progress_event read_rest(struct progress *progress, struct span text, const struct line *line,
                                     enum progress_event event)
{
    while (text.length >= strlen("a (b.C) ...")) {
        const struct span rest = read_named(progress, text, line, &event);
        if (!rest.start)
            return event;
        if (rest.start == text.start)
            break;
        text = rest;
    }
    read_loose(progress, text, line);
    return event;
}

/* The line after a description without " ... " is its docstring, or shows that it was no description. */
static bool read_docstring(struct progress *progress, const struct line *line, enum progress_event *event)
{
    const struct span held = buffer_span(&progress->pending);
    struct span docstring = line->text;
    const bool is_doctest = span_skip(&docstring, "Doctest: ");
    const size_t dots = find_dots(docstring, 0);
    struct description description;
    const bool has_owner = description_find(held, &description);
    if (dots == NOT_FOUND || starts_with_test(docstring))
        return false;
    if (has_owner && is_subtest(progress, &description)) {
        read_subtest(progress, after_free_text(docstring), line);
        progress->pending_line = 0;
        *event = PROGRESS_HINT;
        return true;
    }

    const struct span rest = after_free_text(docstring);
    if (has_owner)
        separate_output(progress, &description);
    else
        description = description_of_bare(held);
    enum entry_kind kind = has_owner ? kind_of(progress, &description, rest) : ENTRY_BARE;
    if (is_doctest) {
        description = doctest_description(held, span_head(docstring, dots));
        const struct entry *previous = progress_current(progress);
        description.repeats_name = previous && previous->repeats_name;
        kind = is_repeat(progress, &description, rest) ? ENTRY_REPEAT : ENTRY_TEST;
    } else if (kind == ENTRY_BARE && !description_has_owner(&description) &&
               !description_is_dotted_test(&description)) {
        return false;
    }
    if (description.before.length)
        read_loose(progress, description.before, line);
    struct line first = *line;
    first.number = progress->pending_line;
    if (!progress_begin(progress, &description, kind, &first))
        return false;
    progress->evidence->watch.mark = progress->pending_begun;
    if (progress->certain == 1)
        progress->evidence->watch.before = progress->pending_begun;
    progress_current(progress)->may_quote_ok = rest.start != after_dots(docstring, dots).start;
    *event = read_rest(progress, rest, line, kind == ENTRY_BARE ? PROGRESS_NOTHING : PROGRESS_TEST);
    return true;
}

/* "anything ... ok". While a test is running, that is its output. */
static bool read_bare(struct progress *progress, const struct line *line, size_t dots, enum progress_event *event)
{
    const struct entry *previous = progress_current(progress);
    const struct verdict verdict = verdict_read(line->text);
    if (!dots || line_looks_wrapped(line) || (verdict.reason.length && verdict.before.length < dots) ||
        (previous && progress->certain && !entry_has_verdict(previous)))
        return false;
    const struct span rest = after_free_text(line->text);
    const size_t end = rest.length ? (size_t)(rest.start - line->text.start) - strlen(" ... ") : dots;
    struct span name = span_head(line->text, end);
    /* A doctest's first line may have been lost in output without a line break. */
    span_skip(&name, "Doctest: ");
    const struct description description = description_of_bare(name);
    const bool is_certain =
        description_is_dotted_test(&description) && (!rest.length || verdict_read(rest).fit == FIT_WHOLE);
    if (!progress_begin(progress, &description, is_certain ? ENTRY_TEST : ENTRY_BARE, line))
        return false;
    read_loose(progress, rest, line);
    *event = is_certain ? PROGRESS_TEST : PROGRESS_NOTHING;
    return true;
}

enum progress_event verbose_read(struct progress *progress, const struct line *line)
{
    enum progress_event event = PROGRESS_NOTHING;
    if (!progress->certain && progress->latest_line && line->number - progress->latest_line > PATIENCE)
        progress_clear(progress);
    if (progress->pending_line) {
        if (!line->text.length)
            return PROGRESS_NOTHING;
        if (read_docstring(progress, line, &event))
            return event;
        progress->pending_line = 0;
        read_loose(progress, buffer_span(&progress->pending), line);
    }
    if (absl_read(progress, line, &event) || pytorch_read_retry(progress, line, &event))
        return event;
    const size_t dots = find_dots(line->text, 0);
    if (dots == NOT_FOUND && may_name_a_file_or_case(line->text)) {
        hold(progress, line->text, false, line);
        return PROGRESS_NOTHING;
    }

    const struct span rest = read_named(progress, line->text, line, &event);
    if (rest.start != line->text.start)
        return rest.start ? read_rest(progress, rest, line, event) : event;
    if (dots != NOT_FOUND && read_bare(progress, line, dots, &event))
        return event;
    return read_loose(progress, line->text, line);
}
