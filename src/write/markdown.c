#include "write/markdown.h"

#include "analysis/envs.h"
#include "analysis/slowest.h"
#include "base/clip.h"
#include "model/properties.h"
#include "write/markdown_text.h"
#include "write/phrases.h"
#include "write/size_limit.h"

#include <stdlib.h>

enum { MOST_NAME_BYTES = 300, MOST_REASON_BYTES = 500, MOST_TRACEBACK_BYTES = 8000, LEAST_TRACEBACK_BYTES = 600 };
enum { MOST_PROPERTIES = 20 };
enum { MOST_ROWS = 10, MOST_RUNS = 50, FIRST_RUNS = 5, MOST_TRACEBACKS_OF_A_CAUSE = 3, MOST_NAMES_OF_A_CAUSE = 100 };

/* The page stays in the writer's buffer to the end, so that the buffer's length is its size. */
struct markdown {
    struct buffer *out;
    struct buffer scratch;
    const struct tg_report *report;
    const tg_options *options;
    size_t most; /* bytes */

    /* Found once, since a page that is too large is written again. */
    struct verdict verdict;
    struct causes failures;
    struct causes skips;
    struct placed_test *slowest;
    size_t timed_count;
    struct env_totals *envs;
    size_t env_count;
    size_t remark_count;
    const struct property *properties[MOST_PROPERTIES];
    size_t property_count;

    size_t failures_left_out;
    size_t tracebacks_left_out;
    size_t rows_left_out; /* of the tables that do not appear at all */
};

static bool has_room(const struct markdown *page)
{
    return page->out->length <= page->most;
}

static void add_place(struct markdown *page, const char *file, size_t line)
{
    markdown_add_code(page->out, phrase_log_line(&page->scratch, file, line), MOST_NAME_BYTES);
}

static void add_totals(struct markdown *page)
{
    const struct totals *totals = &page->verdict.totals;
    buffer_format(page->out, "## %s", markdown_sign(verdict_tint(page->verdict.value)));
    markdown_add_text(page->out, phrase_headline(&page->scratch, &page->verdict, page->options), MOST_REASON_BYTES);
    buffer_format(page->out, "\n\n%s.\n", totals->runs ? phrase_states(&page->scratch, totals) : "No test run found");
}

/* Each pair once, however many runs have it. */
static void find_properties(struct markdown *page, const struct property *stored)
{
    struct property_walk walk = {stored, page->options->properties};
    for (const struct property *next; page->property_count < MOST_PROPERTIES && (next = properties_next(&walk));) {
        bool is_new = true;
        for (size_t i = 0; i < page->property_count; i++)
            is_new &= strcmp(page->properties[i]->key, next->key) != 0 ||
                      strcmp(page->properties[i]->value, next->value) != 0;
        if (is_new)
            page->properties[page->property_count++] = next;
    }
}

static void add_properties(struct markdown *page, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        buffer_add_text(page->out, i ? ", " : "\n");
        markdown_add_text(page->out, page->properties[i]->key, MOST_NAME_BYTES);
        buffer_add_text(page->out, ": ");
        markdown_add_code(page->out, page->properties[i]->value, MOST_NAME_BYTES);
    }
    buffer_add_text(page->out, count ? "\n" : "");
}

static void add_failure_line(struct markdown *page, const struct cause_member *member)
{
    buffer_format(page->out, "<b>%s</b> ", status_name(member->test->status));
    markdown_add_code(page->out, member->test->id, MOST_NAME_BYTES);
    buffer_add_text(page->out, has_log_place(member->run->source, member->test->line) ? " at " : "");
    add_place(page, member->run->source, member->test->line);
    buffer_add_text(page->out, member->envs ? ": " : "");
    markdown_add_code(page->out, member->envs, MOST_REASON_BYTES);
}

/* Ends what "<details><summary>" began. On a small page no one traceback may take the room of many. */
static void add_traceback(struct markdown *page, const struct tg_test *test)
{
    const size_t share = page->most / 20 < LEAST_TRACEBACK_BYTES ? LEAST_TRACEBACK_BYTES : page->most / 20;
    struct clip clip = {.limit = share < MOST_TRACEBACK_BYTES ? share : MOST_TRACEBACK_BYTES};
    clip_add(&clip, span_of(test->extra->details));
    buffer_add_text(page->out, "</summary>\n\n");
    markdown_add_block(page->out, clip_take(&clip));
    buffer_add_text(page->out, "\n</details>\n");
    clip_free(&clip);
}

/* Lists `shown` of the `count` tests from `member` on, folded if they are many. */
static void add_names(struct markdown *page, const struct cause_member *member, size_t shown, size_t count)
{
    const bool folded = shown > MOST_TRACEBACKS_OF_A_CAUSE;
    if (folded)
        buffer_format(page->out, "\n<details><summary>%zu tests without their tracebacks</summary>\n", count);
    buffer_add_byte(page->out, '\n');
    for (; shown && has_room(page); member = member->next, shown--, count--) {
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

static void add_cause(struct markdown *page, const struct cause *cause, size_t tests, size_t tracebacks)
{
    buffer_add_text(page->out, "\n#### ");
    if (cause->count > 1)
        buffer_format(page->out, cause->varies ? "%zu tests like " : "%zu tests: ", cause->count);
    markdown_add_code(page->out, phrase_root_reason(&page->scratch, cause->first->test), MOST_REASON_BYTES);
    buffer_add_byte(page->out, '\n');

    const struct cause_member *member = cause->first;
    size_t shown = 0;
    for (; shown < tests && shown < tracebacks && member->test->extra->details; member = member->next, shown++) {
        buffer_add_text(page->out, "\n<details><summary>");
        add_failure_line(page, member);
        add_traceback(page, member->test);
    }
    page->failures_left_out -= shown;
    tests -= shown;
    if (member)
        add_names(page, member, size_limit_take(&tests, rows_allowed(page->options, MOST_NAMES_OF_A_CAUSE)),
                  cause->count - shown);
}

static void add_failures(struct markdown *page, const struct cause_share *share)
{
    page->failures_left_out = page->failures.tests;
    if (share->causes)
        buffer_add_text(page->out, "\n### Failures\n");
    for (size_t i = 0; i < share->causes && has_room(page); i++)
        add_cause(page, &page->failures.items[i], cause_share_tests(share, &page->failures, i),
                  i < share->detailed ? MOST_TRACEBACKS_OF_A_CAUSE : 0);
}

/* A table that appears with its first row, and counts the rows that it has no room for. */
struct row_table {
    const char *title;
    const char *header;
    size_t most;
    size_t shown;
    size_t left_out;
};

static bool start_row(struct markdown *page, struct row_table *table)
{
    const bool fits = table->shown < table->most && has_room(page);
    if (fits && !table->shown)
        buffer_format(page->out, "\n### %s\n\n%s\n", table->title, table->header);
    ++*(fits ? &table->shown : &table->left_out);
    return fits;
}

static void end_table(struct markdown *page, const struct row_table *table)
{
    if (!table->shown)
        page->rows_left_out += table->left_out;
    else if (table->left_out)
        buffer_format(page->out, "\n%zu more left out.\n", table->left_out);
}

static void add_runs(struct markdown *page, size_t rows, size_t tracebacks)
{
    struct row_table table = {.title = "Runs that need a look",
                              .header = "| State | Run | Log line | Why |\n|---|---|---|---|",
                              .most = rows};
    const struct run_list *runs = &page->report->runs;
    for (size_t r = 0; r < runs->count; r++) {
        const struct tg_run *run = runs->items[r];
        if (!run_remark(run) || !start_row(page, &table))
            continue;
        buffer_format(page->out, "| **%s** | ", run_label(run));
        markdown_add_code(page->out, phrase_run(&page->scratch, run), MOST_NAME_BYTES);
        buffer_add_text(page->out, " | ");
        add_place(page, run->source, run->line);
        buffer_add_text(page->out, " | ");
        markdown_add_text(page->out, phrase_remark(&page->scratch, run), MOST_REASON_BYTES);
        buffer_add_text(page->out, " |\n");
    }
    for (const struct empty_log *log = page->report->empty_logs; log; log = log->next) {
        if (!log->failure || !start_row(page, &table))
            continue;
        buffer_format(page->out, "| **%s** | none | ", verdict_word(verdict_of_empty_log(log).value));
        add_place(page, log->source, log->failure->line);
        buffer_add_text(page->out, " | ");
        markdown_add_text(page->out, phrase_empty_log(&page->scratch, log), MOST_REASON_BYTES);
        buffer_add_text(page->out, " |\n");
    }
    end_table(page, &table);

    for (size_t r = 0, row = 0; r < runs->count && row < table.shown; r++) {
        const struct tg_run *run = runs->items[r];
        row += run_remark(run) != NULL;
        if (!run->failure || !run->failure->extra->details)
            continue;
        if (row > tracebacks) {
            page->tracebacks_left_out++;
            continue;
        }
        buffer_add_text(page->out, "\n<details><summary>");
        markdown_add_code(page->out, phrase_run(&page->scratch, run), MOST_NAME_BYTES);
        buffer_add_text(page->out, has_log_place(run->source, run->line) ? " at " : "");
        add_place(page, run->source, run->line);
        add_traceback(page, run->failure);
    }
}

static void add_envs(struct markdown *page, size_t rows)
{
    struct row_table table = {
        .title = "Environments", .header = "| Outcome | Environment | Tests |\n|---|---|---|", .most = rows};
    for (size_t i = 0; i < page->env_count; i++) {
        const struct verdict *verdict = &page->envs[i].verdict;
        if (!start_row(page, &table))
            continue;
        buffer_format(page->out, "| %s | ", verdict_name(verdict->value));
        markdown_add_code(page->out, page->envs[i].env, MOST_NAME_BYTES);
        buffer_add_text(page->out, " | ");
        markdown_add_text(page->out, phrase_findings(&page->scratch, verdict, page->options), MOST_REASON_BYTES);
        buffer_add_text(page->out, " |\n");
    }
    end_table(page, &table);
}

static void add_test_row(struct markdown *page, const char *label, const struct tg_run *run, const struct tg_test *test)
{
    buffer_format(page->out, "| %s | ", label);
    markdown_add_code(page->out, test->id, MOST_NAME_BYTES);
    buffer_add_text(page->out, " | ");
    markdown_add_code(page->out, phrase_log_place(&page->scratch, run, test), MOST_NAME_BYTES);
    buffer_add_text(page->out, " |\n");
}

static void add_list(struct markdown *page, const char *title, enum test_list list, size_t rows)
{
    struct row_table table = {.title = title, .header = "| Outcome | Test | Log line |\n|---|---|---|", .most = rows};
    for (size_t r = 0; r < page->report->runs.count; r++) {
        const struct tg_run *run = page->report->runs.items[r];
        for (size_t t = 0; t < run->test_count; t++)
            if (list_of(page->options, run, run->tests[t]) == list && start_row(page, &table))
                add_test_row(page, phrase_outcome(&page->scratch, run->tests[t]), run, run->tests[t]);
    }
    end_table(page, &table);
}

static void add_slowest(struct markdown *page, size_t rows)
{
    struct row_table table = {.title = "Slowest", .header = "| Time | Test | Log line |\n|--:|---|---|", .most = rows};
    const struct placed_test *slowest = page->slowest;
    const double least = page->options->slowest ? 0 : NOTABLE_SECONDS;
    const size_t most = rows_allowed(page->options, MOST_ROWS);
    for (size_t i = 0; i < page->timed_count && i < most && slowest[i].test->duration >= least; i++)
        if (start_row(page, &table))
            add_test_row(page, phrase_seconds(&page->scratch, slowest[i].test->duration), slowest[i].run,
                         slowest[i].test);
    end_table(page, &table);
}

static void add_skips(struct markdown *page, size_t rows)
{
    struct row_table table = {.title = "Skipped", .header = "| Tests | Reason |\n|--:|---|", .most = rows};
    for (size_t i = 0; i < page->skips.count; i++) {
        const struct cause *reason = &page->skips.items[i];
        if (!start_row(page, &table))
            continue;
        buffer_format(page->out, "| %zu | ", reason->count);
        markdown_add_code(page->out, phrase_reason(&page->scratch, reason->first->test), MOST_REASON_BYTES);
        buffer_add_text(page->out, " |\n");
    }
    end_table(page, &table);
}

static void add_left_out(struct markdown *page)
{
    if (!page->failures_left_out && !page->tracebacks_left_out && !page->rows_left_out)
        return;
    buffer_format(page->out, "\n> Left out to keep this short: %zu failing test%s, ", page->failures_left_out,
                  plural(page->failures_left_out));
    if (page->rows_left_out)
        buffer_format(page->out, "%zu row%s of tables, ", page->rows_left_out, plural(page->rows_left_out));
    buffer_format(page->out, "and the tracebacks of %zu listed here. The `html` format has them all.\n",
                  page->tracebacks_left_out);
}

static void write_page(void *user, size_t parts)
{
    struct markdown *page = user;
    size_t runs = size_limit_take(&parts, page->remark_count < FIRST_RUNS ? page->remark_count : FIRST_RUNS);
    struct cause_share share = {.causes = size_limit_take(&parts, page->failures.count)};
    const size_t env_rows = size_limit_take(&parts, page->env_count < MOST_RUNS ? page->env_count : MOST_RUNS);
    runs += size_limit_take(&parts, (page->remark_count < MOST_RUNS ? page->remark_count : MOST_RUNS) - runs);
    const size_t properties = size_limit_take(&parts, page->property_count);
    const size_t run_tracebacks = size_limit_take(&parts, runs);
    share.detailed = size_limit_take(&parts, share.causes);
    share.further = size_limit_take(&parts, cause_share_most_further(&page->failures));
    const size_t rows = size_limit_take(&parts, rows_allowed(page->options, MOST_ROWS));

    page->tracebacks_left_out = page->rows_left_out = 0;
    add_totals(page);
    add_properties(page, properties);
    add_envs(page, env_rows);
    add_failures(page, &share);
    add_runs(page, runs, run_tracebacks);
    if (page->verdict.totals.excused)
        add_list(page, "Known failures", LIST_KNOWN, rows);
    if (page->verdict.totals.ignored)
        add_list(page, "Ignored failures", LIST_IGNORED, rows);
    if (page->verdict.totals.flaky)
        add_list(page, "Flaky", LIST_FLAKY, rows);
    if (is_selection(page->options) && !page->options->slowest)
        add_list(page, "Selected", LIST_OTHER, rows);
    else
        add_slowest(page, rows);
    add_skips(page, rows);
    add_left_out(page);
}

void markdown_write(struct writer *writer, const struct tg_report *report)
{
    const tg_options *options = writer->options;
    struct markdown page = {.out = &writer->text,
                            .report = report,
                            .options = options,
                            .most = markdown_most_bytes(options),
                            .verdict = verdict_of_report(options, report),
                            .failures = causes_of_unexcused(report, options),
                            .skips = causes_of_skips(report)};
    causes_fold_envs(&page.failures, report);
    page.slowest = slowest_tests(report, &page.timed_count);
    page.envs = envs_totals(report, options, &page.env_count);
    for (size_t r = 0; r < report->runs.count; r++) {
        page.remark_count += run_remark(report->runs.items[r]) != NULL;
        find_properties(&page, report->runs.items[r]->properties);
    }
    for (const struct empty_log *log = report->empty_logs; log; log = log->next) {
        page.remark_count += log->failure != NULL;
        find_properties(&page, log->properties);
    }

    size_limit_write(writer, page.most, write_page, &page);
    causes_free(&page.failures);
    causes_free(&page.skips);
    free(page.slowest);
    free(page.envs);
    buffer_free(&page.scratch);
}
