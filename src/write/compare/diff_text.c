#include "write/compare/diff_text.h"

#include "write/markdown_text.h"
#include "write/phrases.h"
#include "write/size_limit.h"
#include "write/terminal.h"

enum { INDENT = 2, FEW_ROWS = 10, MOST_REASON_LINES = 3, LONGEST_CELL = 300 };

static const struct {
    const char *heading;
    const char *remark;
    enum tint tint;
    bool brief; /* one run of dots can put every test here, so only a few are shown unless they were selected */
} sections[CHANGE_KIND_COUNT] = {
    [CHANGE_INCOMPLETE_RUN] = {"Incomplete runs", NULL, TINT_RED, false},
    [CHANGE_UNNAMED_FAILURE] = {"Runs with unnamed failures", NULL, TINT_RED, false},
    [CHANGE_UNKNOWN_RUN] = {"In doubt", NULL, TINT_YELLOW, false},
    [CHANGE_MISSING_LOG] = {"Missing logs", NULL, TINT_YELLOW, false},
    [CHANGE_NEWLY_FAILING] = {"Newly failing", NULL, TINT_RED, false},
    [CHANGE_KNOWN_FAILURE] = {"Known failures", NULL, TINT_YELLOW, false},
    [CHANGE_FIXED] = {"Fixed", NULL, TINT_GREEN, false},
    [CHANGE_STILL_FAILING] = {"Still failing", NULL, TINT_YELLOW, false},
    [CHANGE_ADDED] = {"Added", NULL, TINT_CYAN, false},
    [CHANGE_VANISHED] = {"Vanished", NULL, TINT_YELLOW, false},
    [CHANGE_NEWLY_SKIPPED] = {"Newly skipped", NULL, TINT_YELLOW, false},
    [CHANGE_MUCH_SLOWER] = {"Much slower", NULL, TINT_YELLOW, false},
    [CHANGE_NOT_SEEN] = {"Not seen", "The new runs do not name all their tests, or did not reach these.", TINT_BOLD,
                         true},
    [CHANGE_FIRST_SEEN] = {"First seen", "The old runs do not name all their tests, or did not reach these.", TINT_BOLD,
                           true},
};

/* The changes of one kind. */
struct section {
    enum change_kind kind;
    const struct change *changes;
    size_t count;
};

static struct section section_at(const struct diff *diff, size_t index)
{
    const enum change_kind kind = diff->changes[index].kind;
    return (struct section){kind, &diff->changes[index], diff->listed[kind]};
}

/* A known failure that has gone from sight is always worth its line. */
static bool is_shown(const struct change *change, size_t shown, const tg_options *options)
{
    return !sections[change->kind].brief || shown < FEW_ROWS || is_selection(options) ||
           test_is_red(change->run, change->test);
}

static const char *name_of(struct buffer *scratch, const struct change *change)
{
    if (!change->test && change->run)
        return phrase_run(scratch, change->run);
    if (change->test)
        buffer_set(scratch, span_of(change->test->id));
    else
        phrase_place(scratch, change->source, 0);
    if (change->env)
        buffer_format(scratch, " in %s", change->env);
    return buffer_text(scratch);
}

static const char *place_of(struct buffer *scratch, const struct change *change)
{
    return phrase_log_line(scratch, change->source, change->line);
}

/* "passed -> failed", "0.20s -> 3.10s", "was failed" */
static const char *transition_of(struct buffer *out, const struct change *change)
{
    out->length = 0;
    if (change->kind == CHANGE_MUCH_SLOWER) {
        struct buffer scratch = {0};
        buffer_format(out, "%s -> ", phrase_seconds(&scratch, change->before->duration));
        buffer_add_text(out, phrase_seconds(&scratch, change->after->duration));
        buffer_free(&scratch);
    } else if (change->before && change->after && change->before->status != change->after->status) {
        buffer_format(out, "%s -> %s", status_name(change->before->status), status_name(change->after->status));
    } else if (change->test) {
        buffer_format(out, "%s%s", change->after ? "" : "was ", status_name(change->test->status));
    } else {
        buffer_add_text(out, change->run ? state_name(change->run->state) : "no run");
    }
    return buffer_text(out);
}

/* NULL where there is nothing to explain. */
static const char *reason_of(struct buffer *scratch, const struct change *change)
{
    if (change->run && change->after &&
        (test_is_red(change->run, change->after) || test_is_ignored(change->run, change->after)))
        return phrase_reason(scratch, change->after);
    return !change->test || change->kind == CHANGE_NEWLY_SKIPPED ? change->message : NULL;
}

static const char *conclusion_of(const struct diff *diff)
{
    if (!diff->new_runs)
        return "No new run";
    if (diff->verdict == TG_VERDICT_UNKNOWN)
        return "Unknown";
    return diff->verdict == TG_VERDICT_FAILED ? "Regression" : "No regression";
}

/* Of all changes, selected or not, so that it always bears out the conclusion. */
static const char *tally_of(struct buffer *out, const struct diff *diff)
{
    out->length = 0;
    for (enum change_kind kind = CHANGE_INCOMPLETE_RUN; kind <= CHANGE_FIRST_SEEN; kind++) {
        const size_t count = diff->found[kind];
        if (count && kind < CHANGE_NEWLY_FAILING)
            buffer_format(out, "%zu %s%s %s, ", count, kind == CHANGE_MISSING_LOG ? "log" : "run", plural(count),
                          change_title(kind));
        else if (count)
            buffer_format(out, "%zu %s, ", count, change_title(kind));
    }
    buffer_format(out, "%zu unchanged", diff->unchanged);
    return buffer_text(out);
}

static void add_terminal_row(struct terminal *terminal, struct buffer *scratch, const struct change *change,
                             size_t name_column)
{
    terminal_pad(terminal, INDENT);
    terminal_add(terminal, sections[change->kind].tint, transition_of(scratch, change));
    terminal_pad(terminal, name_column);
    terminal_add_within(terminal, TINT_NONE, name_of(scratch, change), ANY_WIDTH);
    const char *const place = place_of(scratch, change);
    if (change->run && *place && terminal_room(terminal, terminal_columns(place) + 1) > 0) {
        terminal_pad(terminal, terminal->column + 2);
        terminal_add(terminal, TINT_DIM, place);
    }
    terminal_end_line(terminal);
    const char *const reason = reason_of(scratch, change);
    if (!reason)
        return;
    terminal_pad(terminal, name_column + INDENT);
    terminal_add_wrapped(terminal, TINT_DIM, reason, name_column + INDENT, MOST_REASON_LINES);
    terminal_end_line(terminal);
}

static void add_terminal_section(struct terminal *terminal, struct buffer *scratch, struct section section)
{
    scratch->length = 0;
    buffer_format(scratch, "%s (%zu)", sections[section.kind].heading, section.count);
    terminal_add(terminal, TINT_BOLD, buffer_text(scratch));
    terminal_end_line(terminal);
    if (sections[section.kind].remark) {
        terminal_pad(terminal, INDENT);
        terminal_add_wrapped(terminal, TINT_DIM, sections[section.kind].remark, INDENT, SIZE_MAX);
        terminal_end_line(terminal);
    }
    size_t widest = 0;
    for (size_t i = 0; i < section.count; i++) {
        const size_t columns = strlen(transition_of(scratch, &section.changes[i]));
        widest = columns > widest ? columns : widest;
    }
    size_t shown = 0;
    for (size_t i = 0; i < section.count; i++) {
        if (is_shown(&section.changes[i], shown, terminal->writer->options)) {
            add_terminal_row(terminal, scratch, &section.changes[i], INDENT + widest + 2);
            shown++;
        }
    }
    if (shown < section.count) {
        scratch->length = 0;
        buffer_format(scratch, "  and %zu more; -f csv lists them all", section.count - shown);
        terminal_add(terminal, TINT_DIM, buffer_text(scratch));
        terminal_end_line(terminal);
    }
    terminal_end_line(terminal);
}

void diff_write_summary(struct writer *writer, const struct diff *diff)
{
    struct terminal terminal = {.writer = writer};
    struct buffer scratch = {0};
    for (size_t i = 0; i < diff->count; i += section_at(diff, i).count)
        add_terminal_section(&terminal, &scratch, section_at(diff, i));
    const enum tint tint = diff->new_runs ? verdict_tint(diff->verdict) : TINT_RED;
    terminal_add(&terminal, tint, conclusion_of(diff));
    terminal_add(&terminal, tint, ": ");
    terminal_add_wrapped(&terminal, TINT_BOLD, tally_of(&scratch, diff), INDENT, SIZE_MAX);
    terminal_end_line(&terminal);
    buffer_free(&scratch);
}

static void add_markdown_row(struct buffer *out, struct buffer *scratch, const struct change *change)
{
    buffer_add_text(out, "| ");
    markdown_add_code(out, name_of(scratch, change), LONGEST_CELL);
    buffer_format(out, " | %s | ", transition_of(scratch, change));
    markdown_add_code(out, reason_of(scratch, change), LONGEST_CELL);
    buffer_add_text(out, " | ");
    markdown_add_code(out, place_of(scratch, change), LONGEST_CELL);
    buffer_add_text(out, " |\n");
}

struct page {
    struct writer *writer;
    const struct diff *diff;
    size_t most_bytes;
    struct buffer scratch;
};

static void add_markdown_section(struct page *page, struct section section, size_t most_rows)
{
    struct buffer *out = &page->writer->text;
    buffer_format(out, "\n### %s (%zu)\n\n", sections[section.kind].heading, section.count);
    if (sections[section.kind].remark)
        buffer_format(out, "%s\n\n", sections[section.kind].remark);
    buffer_format(out, "| %s | Result | Reason | Where |\n|---|---|---|---|\n", section.changes->test ? "Test" : "Run");
    size_t shown = 0;
    for (size_t i = 0; i < section.count && shown < most_rows && out->length <= page->most_bytes; i++) {
        if (is_shown(&section.changes[i], shown, page->writer->options)) {
            add_markdown_row(out, &page->scratch, &section.changes[i]);
            shown++;
        }
    }
    if (shown < section.count)
        buffer_format(out, "\nAnd %zu more.\n", section.count - shown);
}

/* Every section may have as many rows, so that a long one does not crowd out the others. */
static void write_page(void *user, size_t most_rows)
{
    struct page *page = user;
    const struct diff *diff = page->diff;
    buffer_format(&page->writer->text, "## %s\n\n%s\n", conclusion_of(diff), tally_of(&page->scratch, diff));
    for (size_t i = 0; most_rows && i < diff->count; i += section_at(diff, i).count)
        add_markdown_section(page, section_at(diff, i), most_rows);
}

void diff_write_markdown(struct writer *writer, const struct diff *diff)
{
    struct page page = {.writer = writer, .diff = diff, .most_bytes = markdown_most_bytes(writer->options)};
    size_limit_write(writer, page.most_bytes, write_page, &page);
    buffer_free(&page.scratch);
}
