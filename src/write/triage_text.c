#include "write/triage_text.h"

#include "write/markdown_text.h"
#include "write/phrases.h"
#include "write/size_limit.h"
#include "write/triage_rows.h"

enum { NAME_COLUMN = 12, REMARK_COLUMN = 14, WRAP_INDENT = 2, MOST_WRAPPED_LINES = 4, MOST_CELL_BYTES = 500 };

struct summary {
    struct terminal terminal;
    struct buffer text;
    size_t rows;
};

static const char *text_of(struct buffer *scratch, struct span text)
{
    buffer_set(scratch, text);
    return buffer_text(scratch);
}

static void list_result(void *user, const struct triage_row *row)
{
    struct summary *summary = user;
    struct terminal *terminal = &summary->terminal;
    summary->rows++;
    terminal_add(terminal, row->tint, text_of(&summary->text, buffer_span(&row->label)));
    terminal_pad(terminal, NAME_COLUMN);
    terminal_add_within(terminal, TINT_NONE, text_of(&summary->text, buffer_span(&row->name)), ANY_WIDTH);
    if (row->figures.length) {
        const char *const figures = text_of(&summary->text, buffer_span(&row->figures));
        if (terminal_room(terminal, 2) < terminal_columns(figures))
            terminal_end_line(terminal);
        terminal_pad(terminal, terminal->column ? terminal->column + 2 : REMARK_COLUMN);
        terminal_add(terminal, TINT_DIM, figures);
    }
    terminal_end_line(terminal);
    for (struct span rest = buffer_span(&row->remarks), line; span_split(&rest, '\n', &line);) {
        terminal_pad(terminal, REMARK_COLUMN);
        terminal_add_wrapped(terminal, TINT_NONE, text_of(&summary->text, line), REMARK_COLUMN + WRAP_INDENT,
                             MOST_WRAPPED_LINES);
        terminal_end_line(terminal);
    }
}

static void list_cause(void *user, const struct triage_row *row)
{
    struct summary *summary = user;
    summary->rows++;
    buffer_set(&summary->text, buffer_span(&row->label));
    buffer_add_text(&summary->text, ": ");
    terminal_add(&summary->terminal, row->tint, buffer_text(&summary->text));
    buffer_set(&summary->text, buffer_span(&row->name));
    buffer_add_text(&summary->text, row->figures.length ? ": " : "");
    buffer_add(&summary->text, buffer_span(&row->figures));
    terminal_add_wrapped(&summary->terminal, TINT_NONE, buffer_text(&summary->text), WRAP_INDENT, SIZE_MAX);
    terminal_end_line(&summary->terminal);
}

static void end_section(struct summary *summary)
{
    if (summary->rows)
        terminal_end_line(&summary->terminal);
    summary->rows = 0;
}

static void list_line(struct summary *summary, enum tint tint, const char *text)
{
    terminal_add_wrapped(&summary->terminal, tint, text, WRAP_INDENT, SIZE_MAX);
    terminal_end_line(&summary->terminal);
}

void summary_write_triage(struct writer *writer, const struct tg_triage *triage)
{
    struct summary summary = {.terminal = {.writer = writer}};
    triage_rows_of_results(triage, list_result, &summary);
    end_section(&summary);
    triage_rows_of_causes(triage, list_cause, &summary);
    end_section(&summary);
    list_line(&summary, TINT_NONE, triage_phrase_logs(&summary.text, triage));
    list_line(&summary, TINT_NONE, phrase_states(&summary.text, &triage->whole.totals));
    list_line(&summary, verdict_tint(triage->verdict), triage_phrase_outcome(&summary.text, triage));
    buffer_free(&summary.text);
}

struct page {
    const struct tg_triage *triage;
    struct buffer *out;
    struct buffer text;
    size_t most;        /* bytes */
    const char *header; /* of a table that has no row yet */
    size_t rows_allowed;
    size_t left_out;
};

static void add_code_cell(struct page *page, struct span text)
{
    buffer_add_text(page->out, " | ");
    for (struct span line; span_split(&text, '\n', &line);) {
        markdown_add_code(page->out, text_of(&page->text, line), MOST_CELL_BYTES);
        buffer_add_text(page->out, text.length ? "<br>" : "");
    }
}

static bool start_row(struct page *page, const struct triage_row *row)
{
    if (!size_limit_take(&page->rows_allowed, 1) || page->out->length > page->most) {
        page->left_out++;
        return false;
    }
    buffer_add_text(page->out, page->header);
    page->header = NULL;
    buffer_format(page->out, row->tint == TINT_GREEN ? "| %s" : "| **%s**",
                  text_of(&page->text, buffer_span(&row->label)));
    add_code_cell(page, buffer_span(&row->name));
    return true;
}

static void add_result(void *user, const struct triage_row *row)
{
    struct page *page = user;
    if (!start_row(page, row))
        return;
    buffer_format(page->out, " | %s", text_of(&page->text, buffer_span(&row->figures)));
    add_code_cell(page, buffer_span(&row->remarks));
    buffer_add_text(page->out, " |\n");
}

static void add_cause(void *user, const struct triage_row *row)
{
    struct page *page = user;
    if (!start_row(page, row))
        return;
    add_code_cell(page, buffer_span(&row->figures));
    buffer_add_text(page->out, " |\n");
}

static void write_page(void *user, size_t parts)
{
    struct page *page = user;
    const struct tg_triage *triage = page->triage;
    buffer_format(page->out, "## %s", markdown_sign(verdict_tint(triage->verdict)));
    markdown_add_text(page->out, triage_phrase_outcome(&page->text, triage), MOST_CELL_BYTES);
    buffer_add_text(page->out, "\n\n");
    buffer_format(page->out, "%s. ", triage_phrase_logs(&page->text, triage));
    buffer_format(page->out, "%s.\n",
                  triage->whole.totals.runs ? phrase_states(&page->text, &triage->whole.totals) : "No test run found");
    page->rows_allowed = parts;
    page->left_out = 0;
    page->header = "\n| Count | Cause | Logs |\n|---|---|---|\n";
    triage_rows_of_causes(triage, add_cause, page);
    const enum row_kind kind = triage_row_kind(triage);
    page->header = kind == ROW_NAME  ? "\n| Grade | Name | Status | |\n|---|---|---|---|\n"
                   : kind == ROW_RUN ? "\n| Verdict | Run | Tests | Why |\n|---|---|---|---|\n"
                                     : "\n| Verdict | Log | Tests | Why |\n|---|---|---|---|\n";
    triage_rows_of_results(triage, add_result, page);
    if (page->left_out)
        buffer_format(page->out, "\n> Left out to keep this short: %zu row%s.\n", page->left_out,
                      plural(page->left_out));
}

void markdown_write_triage(struct writer *writer, const struct tg_triage *triage)
{
    struct page page = {.triage = triage, .out = &writer->text, .most = markdown_most_bytes(writer->options)};
    size_limit_write(writer, page.most, write_page, &page);
    buffer_free(&page.text);
}
