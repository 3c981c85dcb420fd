/* The tree, in which a module and a class stand over "    test_a ...    [OK]", and the "m.T.test_a ... [OK]" of
 * --reporter=bwverbose and timing. */
#include "base/memory.h"
#include "runners/trial/state.h"

enum { STEP = 2, MOST_RESULTS = 8 };

static const char test_pattern[] = "^(?<indent> *+)(?<name>\\w[\\w.]*+(?:[(\\[].*?)?) \\.\\.\\.(?: |$)";
static const char time_pattern[] = "^\\((?<seconds>[\\d.]++) secs\\)$";

bool trial_chop_result(struct span *text, enum tg_status *status)
{
    static const struct {
        const char *word;
        enum tg_status status;
    } words[] = {{"[OK]", TG_PASSED},         {"[FAIL]", TG_FAILED},     {"[FAILURE]", TG_FAILED},
                 {"[ERROR]", TG_ERRORED},     {"[SKIPPED]", TG_SKIPPED}, {"[TODO]", TG_XFAILED},
                 {"[SUCCESS!?!]", TG_XPASSED}};
    for (size_t i = 0; span_last(*text) == ']' && i < COUNT_OF(words); i++) {
        if (span_chop(text, words[i].word)) {
            *status = words[i].status;
            return true;
        }
    }
    return false;
}

/* The length of the dotted name that a line starts with. */
static size_t name_length(struct span text)
{
    size_t length = 0;
    while (is_word(span_at(text, length)) || (length && span_at(text, length) == '.'))
        length++;
    return length;
}

bool trial_progress_may_start(struct span text)
{
    const size_t length = name_length(text);
    return length && (length == text.length || span_starts(span_from(text, length), " ..."));
}

static bool hold_owner(struct trial_progress *progress, struct span text)
{
    const struct span name = span_trim_start(text);
    if (!name.length || name_length(name) < name.length)
        return false;
    const struct owner_line oldest = progress->owner_lines[0];
    progress->owner_lines[0] = progress->owner_lines[1];
    progress->owner_lines[1] = (struct owner_line){oldest.name, text.length - name.length};
    buffer_set(&progress->owner_lines[1].name, name);
    progress->owner_line_count++;
    return true;
}

/* Whether a module and a class stand over a test with that indent: by their own, or by a dot in the first alone. */
static bool has_both_owners(const struct trial_progress *progress, size_t indent)
{
    const struct owner_line *lines = progress->owner_lines;
    if (progress->owner_line_count < 2 || span_contains(buffer_span(&lines[1].name), "."))
        return false;
    return (lines[0].indent + STEP == lines[1].indent && lines[1].indent + STEP == indent) ||
           span_contains(buffer_span(&lines[0].name), ".");
}

/* A module or a class is printed only where it changes. The indentation may have been lost, or a margin taken off it,
 * so the spelling has to help tell one from the other. */
static struct span owner_of(struct trial_progress *progress, struct buffer *owner, size_t indent)
{
    const struct owner_line *last = &progress->owner_lines[1];
    const struct span name = buffer_span(&last->name);
    if (has_both_owners(progress, indent) || (progress->owner_line_count > 1 && !indent && !span_contains(name, "."))) {
        buffer_set(&progress->module, buffer_span(&progress->owner_lines[0].name));
        buffer_set(&progress->class, name);
    } else if (progress->owner_line_count) {
        const bool is_module = span_contains(name, ".") || indent > last->indent + STEP ||
                               (!last->indent && name.length && name.start[0] >= 'a' && name.start[0] <= 'z');
        buffer_set(is_module ? &progress->module : &progress->class, name);
        if (is_module && indent == last->indent + STEP)
            progress->class.length = 0;
    }
    buffer_set(owner, buffer_span(&progress->module));
    buffer_add_text(owner, owner->length && progress->class.length ? "." : "");
    buffer_add(owner, buffer_span(&progress->class));
    return buffer_span(owner);
}

/* A test has one result for each thing that went wrong. The tree gives each a line, and bwverbose puts them in a row.
 */
static void read_results(struct trial_progress *progress, struct event_sink *sink, struct span text)
{
    enum tg_status statuses[MOST_RESULTS];
    size_t count = 0;
    struct span before = span_trim_end(text);
    while (count < MOST_RESULTS && trial_chop_result(&before, &statuses[count]))
        count++;
    const bool is_sure = !span_trim(before).length || span_ends(before, "  ");
    if (!count || (!is_sure && !sink->view.is_running)) {
        EMIT(sink, EVENT_OUTPUT, .text = text);
        return;
    }
    if (span_trim(before).length)
        EMIT(sink, EVENT_OUTPUT, .text = is_sure ? span_trim_end(before) : text);
    if (sink->view.is_running)
        EMIT(sink, EVENT_RESULT, is_sure ? CONFIDENCE_ALONE : CONFIDENCE_AT_END, statuses[--count],
             .rule = RULE("trial.result"));
    while (count)
        EMIT(sink, EVENT_SUBTEST, CONFIDENCE_ALONE, statuses[--count], .rule = RULE("trial.further-result"));
    progress->awaits_result = false;
}

/* Whether only trial would print such a line: "nginx ... [OK]" is a service, and "m.test_a ... ok" is nose. */
static bool starts_run(const struct trial_progress *progress, struct span text, size_t indent, struct span name,
                       struct span rest)
{
    enum tg_status status;
    struct span before = rest;
    if (!trial_chop_result(&before, &status))
        return has_both_owners(progress, indent) && span_starts(name, "test") && !span_starts(rest, "ok");
    if (span_contains(name, "."))
        return span_contains(name, ".test");
    if (span_starts(name, "test"))
        return progress->owner_line_count || span_ends(before, "  ");
    const size_t width = text.length - indent;
    return progress->owner_line_count && (width + STEP == TRIAL_WIDTH || width + STEP + STEP == TRIAL_WIDTH);
}

static bool read_test(struct trial_progress *progress, struct event_sink *sink, struct span text)
{
    const struct pattern *match =
        span_contains(text, " ...") ? patterns_match(sink->patterns, test_pattern, text) : NULL;
    if (!match)
        return false;
    const size_t indent = pattern_group(match, "indent").length;
    const struct span name = pattern_group(match, "name");
    const struct span rest = span_from(text, pattern_end(match));
    if ((!sink->view.is_open || progress->awaits_result) && !starts_run(progress, text, indent, name, rest))
        return false;
    if (progress->awaits_result) {
        emit_inner_run(sink, text, RULE("trial.inner-run"));
        return true;
    }
    struct test_name test = test_name_of_id(name);
    const bool is_in_tree = !test.owner.length;
    if (is_in_tree)
        test.owner = owner_of(progress, sink->scratch, indent);
    progress->awaits_result = true;
    EMIT(sink, EVENT_TEST_START, CONFIDENCE_ALONE, .rule = is_in_tree ? RULE("trial.test") : RULE("trial.whole-id"),
         .test = test);
    if (rest.length)
        read_results(progress, sink, rest);
    return true;
}

void trial_progress_read(struct trial_progress *progress, struct event_sink *sink, struct span text)
{
    const struct span trimmed = span_trim_end(text);
    if (hold_owner(progress, trimmed)) {
        if (progress->awaits_result)
            EMIT(sink, EVENT_OUTPUT, .text = text);
        else if (sink->view.is_open)
            EMIT(sink, EVENT_DECORATION, .rule = RULE("trial.owner"));
        return;
    }
    const bool is_test = read_test(progress, sink, trimmed);
    progress->owner_line_count = 0;
    if (is_test || !sink->view.is_open)
        return;
    const struct pattern *time = span_starts(text, "(") ? patterns_match(sink->patterns, time_pattern, trimmed) : NULL;
    if (time && !progress->awaits_result)
        EMIT(sink, EVENT_DURATION, .rule = RULE("trial.duration"), .duration = seconds_in(time, "seconds"),
             .has_duration = true);
    else
        read_results(progress, sink, text);
}
