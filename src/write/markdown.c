#include "write/markdown.h"

#include "analysis/causes.h"
#include "analysis/slowest.h"
#include "base/clip.h"
#include "write/markdown_text.h"
#include "write/phrases.h"

#include <stdlib.h>

enum { MOST_NAME_BYTES = 300, MOST_REASON_BYTES = 500, MOST_TRACEBACK_BYTES = 8000 };
enum { MOST_ROWS = 10, MOST_RUNS = 50, MOST_TRACEBACKS_OF_A_CAUSE = 3, MOST_NAMES_OF_A_CAUSE = 100 };

/* The size of the page at which each kind of content stops, so that the earlier kinds leave room for the later.
 * The gaps between them, and the one before the limit, are wider than any single entry can be. */
enum budget {
    BUDGET_TRACEBACKS = 480 << 10,
    BUDGET_FAILURES = 800 << 10,
    BUDGET_RUNS = 880 << 10,
    BUDGET_TABLES = MARKDOWN_MOST_BYTES - (32 << 10),
};

/* The page stays in the writer's buffer to the end, so that the buffer's length is its size. */
struct markdown {
    struct buffer *out;
    struct buffer scratch;
    const struct tg_report *report;
    const tg_options *options;
    size_t failures_left_out;
    size_t tracebacks_left_out;
};

static bool has_room(const struct markdown *page, enum budget budget)
{
    return page->out->length < (size_t)budget;
}

static void add_place(struct markdown *page, const char *file, size_t line)
{
    markdown_add_code(page->out, phrase_place(&page->scratch, file, line), MOST_NAME_BYTES);
}

static void add_totals(struct markdown *page, const struct totals *totals)
{
    const enum verdict verdict = verdict_of(totals, page->options);
    const char *const sign = verdict == VERDICT_FAILED ? "\u274C " : verdict == VERDICT_PASSED ? "\u2705 " : "";
    buffer_format(page->out, "## %s%s: %s\n\n", sign, verdict_name(verdict),
                  phrase_totals(&page->scratch, totals, page->options));
    buffer_format(page->out, "%s.\n", totals->runs ? phrase_states(&page->scratch, totals) : "No test run found");
}

static void add_failure_line(struct markdown *page, const struct cause_member *member)
{
    buffer_format(page->out, "<b>%s</b> ", status_name(member->test->status));
    markdown_add_code(page->out, member->test->id, MOST_NAME_BYTES);
    buffer_add_text(page->out, " at ");
    add_place(page, member->run->source, member->test->line);
}

static void add_traceback(struct markdown *page, const struct cause_member *member)
{
    struct clip clip = {.limit = MOST_TRACEBACK_BYTES};
    clip_add(&clip, span_of(member->test->extra->details));
    buffer_add_text(page->out, "\n<details><summary>");
    add_failure_line(page, member);
    buffer_add_text(page->out, "</summary>\n\n");
    markdown_add_block(page->out, clip_take(&clip));
    buffer_add_text(page->out, "\n</details>\n");
    clip_free(&clip);
}

/* Lists `count` tests from `member` on, folded if they are many. */
static void add_names(struct markdown *page, const struct cause_member *member, size_t count)
{
    const bool folded = count > MOST_TRACEBACKS_OF_A_CAUSE;
    if (folded)
        buffer_format(page->out, "\n<details><summary>%zu tests without their tracebacks</summary>\n", count);
    buffer_add_byte(page->out, '\n');
    for (size_t shown = 0;
         member && shown < rows_allowed(page->options, MOST_NAMES_OF_A_CAUSE) && has_room(page, BUDGET_FAILURES);
         member = member->next, shown++, count--) {
        buffer_add_text(page->out, "- ");
        add_failure_line(page, member);
        buffer_add_byte(page->out, '\n');
        page->failures_left_out--;
        page->tracebacks_left_out += member->test->extra->details != NULL;
    }
    if (count)
        buffer_format(page->out, "- and %zu more\n", count);
    if (folded)
        buffer_add_text(page->out, "\n</details>\n");
}

static void add_cause(struct markdown *page, const struct cause *cause)
{
    buffer_add_text(page->out, "\n#### ");
    if (cause->count > 1)
        buffer_format(page->out, cause->varies ? "%zu tests like " : "%zu tests: ", cause->count);
    markdown_add_code(page->out, phrase_reason(&page->scratch, cause->first->test), MOST_REASON_BYTES);
    buffer_add_byte(page->out, '\n');

    const struct cause_member *member = cause->first;
    size_t shown = 0;
    for (; member && member->test->extra->details && shown < MOST_TRACEBACKS_OF_A_CAUSE &&
           has_room(page, BUDGET_TRACEBACKS);
         member = member->next, shown++)
        add_traceback(page, member);
    page->failures_left_out -= shown;
    if (member)
        add_names(page, member, cause->count - shown);
}

static void add_failures(struct markdown *page)
{
    struct causes causes = causes_of_failures(page->report);
    page->failures_left_out = causes.tests;
    if (causes.count)
        buffer_add_text(page->out, "\n### Failures\n");
    for (size_t i = 0; i < causes.count && has_room(page, BUDGET_FAILURES); i++)
        add_cause(page, &causes.items[i]);
    causes_free(&causes);

    if (page->failures_left_out || page->tracebacks_left_out)
        buffer_format(page->out,
                      "\n> Left out to keep this short: %zu failing test%s, and the tracebacks of %zu listed here. "
                      "The `html` format has them all.\n",
                      page->failures_left_out, plural(page->failures_left_out), page->tracebacks_left_out);
}

/* A table that appears with its first row, and counts the rows that it has no room for. */
struct listing {
    const char *title;
    const char *header;
    size_t most;
    enum budget budget;
    size_t shown;
    size_t left_out;
};

static bool start_row(struct markdown *page, struct listing *listing)
{
    if (!listing->shown && !listing->left_out)
        buffer_format(page->out, "\n### %s\n\n%s\n", listing->title, listing->header);
    const bool fits = listing->shown < listing->most && has_room(page, listing->budget);
    ++*(fits ? &listing->shown : &listing->left_out);
    return fits;
}

static void end_listing(struct markdown *page, const struct listing *listing)
{
    if (listing->left_out)
        buffer_format(page->out, "\n%zu more left out.\n", listing->left_out);
}

static void add_runs(struct markdown *page)
{
    struct listing listing = {.title = "Runs that need a look",
                              .header = "| State | Run | Log line | Why |\n|---|---|---|---|",
                              .most = MOST_RUNS,
                              .budget = BUDGET_RUNS};
    for (size_t r = 0; r < page->report->runs.count; r++) {
        const struct tg_run *run = page->report->runs.items[r];
        const char *const remark = run_remark(run);
        if (!remark || !start_row(page, &listing))
            continue;
        buffer_format(page->out, "| **%s** | ", run_label(run));
        markdown_add_code(page->out, phrase_run(&page->scratch, run), MOST_NAME_BYTES);
        buffer_add_text(page->out, " | ");
        add_place(page, run->source, run->line);
        buffer_add_text(page->out, " | ");
        markdown_add_text(page->out, remark, MOST_REASON_BYTES);
        buffer_add_text(page->out, " |\n");
    }
    end_listing(page, &listing);
}

static void add_test_row(struct markdown *page, const char *label, const struct tg_run *run, const struct tg_test *test)
{
    buffer_format(page->out, "| %s | ", label);
    markdown_add_code(page->out, test->id, MOST_NAME_BYTES);
    buffer_add_text(page->out, " | ");
    add_place(page, run->source, test->line);
    buffer_add_text(page->out, " |\n");
}

static void add_list(struct markdown *page, const char *title, enum test_list list)
{
    struct listing listing = {.title = title,
                              .header = "| Outcome | Test | Log line |\n|---|---|---|",
                              .most = rows_allowed(page->options, MOST_ROWS),
                              .budget = BUDGET_TABLES};
    for (size_t r = 0; r < page->report->runs.count; r++) {
        const struct tg_run *run = page->report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++)
            if (list_of(run, run->tests[t]) == list && start_row(page, &listing))
                add_test_row(page, phrase_outcome(&page->scratch, run->tests[t]), run, run->tests[t]);
    }
    end_listing(page, &listing);
}

static void add_slowest(struct markdown *page)
{
    struct listing listing = {.title = "Slowest",
                              .header = "| Time | Test | Log line |\n|--:|---|---|",
                              .most = SIZE_MAX,
                              .budget = BUDGET_TABLES};
    size_t count = 0;
    struct placed_test *slowest = slowest_tests(page->report, &count);
    const double least = page->options->slowest ? 0 : NOTABLE_SECONDS;
    for (size_t i = 0; i < count && i < rows_allowed(page->options, MOST_ROWS) && slowest[i].test->duration >= least;
         i++)
        if (start_row(page, &listing))
            add_test_row(page, phrase_seconds(&page->scratch, slowest[i].test->duration), slowest[i].run,
                         slowest[i].test);
    end_listing(page, &listing);
    free(slowest);
}

static void add_skips(struct markdown *page)
{
    struct listing listing = {.title = "Skipped",
                              .header = "| Tests | Reason |\n|--:|---|",
                              .most = rows_allowed(page->options, MOST_ROWS),
                              .budget = BUDGET_TABLES};
    struct causes reasons = causes_of_skips(page->report);
    for (size_t i = 0; i < reasons.count; i++) {
        if (!start_row(page, &listing))
            continue;
        buffer_format(page->out, "| %zu | ", reasons.items[i].count);
        markdown_add_code(page->out, phrase_reason(&page->scratch, reasons.items[i].first->test), MOST_REASON_BYTES);
        buffer_add_text(page->out, " |\n");
    }
    end_listing(page, &listing);
    causes_free(&reasons);
}

void markdown_write(struct writer *writer, const struct tg_report *report)
{
    struct markdown page = {.out = &writer->text, .report = report, .options = writer->options};
    const struct totals totals = report_totals(report);
    add_totals(&page, &totals);
    add_failures(&page);
    add_runs(&page);
    add_list(&page, "Flaky", LIST_FLAKY);
    if (is_selection(page.options) && !page.options->slowest)
        add_list(&page, "Selected", LIST_OTHER);
    else
        add_slowest(&page);
    add_skips(&page);
    buffer_free(&page.scratch);
}
