#include "write/github.h"

#include "analysis/envs.h"
#include "base/clip.h"
#include "write/phrases.h"
#include "write/terminal.h"
#include "write/workspace.h"

/* GitHub shows 10 annotations of each level from one step, and cuts titles and messages at these many characters. */
enum { MOST_OF_A_LEVEL = 10, MOST_TITLE = 255, MOST_MESSAGE = 4096 };
enum { MOST_PATH = 1024, MOST_REASON = 500, MOST_TRACEBACK = 3000 };

enum level { LEVEL_ERROR, LEVEL_WARNING, LEVEL_NOTICE, LEVEL_COUNT };

struct annotator {
    struct writer *writer;
    struct buffer message; /* of the next annotation */
    struct buffer scratch;
    size_t written[LEVEL_COUNT];
};

/* Adds at most `most` bytes of the text made safe, percent-encoding its line breaks and whatever is in `special`. */
static void add_encoded(struct buffer *out, struct span text, size_t most, const char *special)
{
    struct buffer plain = {0};
    for (struct span line; plain.length < most && span_split(&text, '\n', &line);) {
        terminal_add_plain(&plain, span_head_utf8(line, most));
        buffer_add_text(&plain, text.length ? "\n" : "");
    }
    const struct span kept = span_head_utf8(buffer_span(&plain), most);
    for (size_t i = 0; i < kept.length; i++) {
        if (kept.start[i] == '\n' || strchr(special, kept.start[i]))
            buffer_format(out, "%%%02X", (unsigned)kept.start[i]);
        else
            buffer_add_byte(out, kept.start[i]);
    }
    buffer_free(&plain);
}

static void add_source_place(struct buffer *out, const struct tg_run *run, const struct tg_test *test)
{
    struct buffer path = {0};
    workspace_path(&path, run, test->file);
    buffer_add_text(out, "file=");
    add_encoded(out, buffer_span(&path), MOST_PATH, "%:,");
    if (test->extra->file_line)
        buffer_format(out, ",line=%zu", test->extra->file_line);
    buffer_add_byte(out, ',');
    buffer_free(&path);
}

/* Writes annotator->message and empties it. `test`, of `run`, gives the place; both may be NULL. */
static void annotate(struct annotator *annotator, enum level level, const char *title, const struct tg_run *run,
                     const struct tg_test *test)
{
    static const char *const commands[LEVEL_COUNT] = {"error", "warning", "notice"};
    struct buffer *out = &annotator->writer->text;
    buffer_format(out, "::%s ", commands[level]);
    if (test && test->file)
        add_source_place(out, run, test);
    buffer_add_text(out, "title=");
    add_encoded(out, span_of(title), MOST_TITLE, "%:,");
    buffer_add_text(out, "::");
    add_encoded(out, buffer_span(&annotator->message), MOST_MESSAGE, "%");
    buffer_add_byte(out, '\n');
    annotator->message.length = 0;
    annotator->written[level]++;
}

static void add_reason(struct annotator *annotator, const char *reason, const char *source, size_t line)
{
    buffer_add(&annotator->message, span_head_utf8(span_of(reason), MOST_REASON));
    if (has_log_place(source, line))
        buffer_format(&annotator->message, "\nIn the log: %s", phrase_place(&annotator->scratch, source, line));
}

static void add_traceback(struct annotator *annotator, const struct tg_test *test)
{
    if (!test || !test->extra->details)
        return;
    struct clip clip = {.limit = MOST_TRACEBACK};
    clip_add(&clip, span_of(test->extra->details));
    buffer_add_text(&annotator->message, "\n\n");
    buffer_add(&annotator->message, clip_take(&clip));
    clip_free(&clip);
}

static void annotate_failure(struct annotator *annotator, const struct cause *cause, const struct cause_member *member)
{
    const struct tg_test *test = member->test;
    add_reason(annotator, phrase_root_reason(&annotator->scratch, test), member->run->source, test->line);
    if (member->envs)
        buffer_format(&annotator->message, "\nIt %s.", member->envs);
    if (cause->count > 1)
        buffer_format(&annotator->message, "\n%zu tests failed this way.", cause->count);
    add_traceback(annotator, test);
    annotate(annotator, LEVEL_ERROR, test->id, member->run, test);
}

/* Takes one test of each cause in turn, so that no cause crowds out the others. */
static void annotate_failures(struct annotator *annotator, const struct causes *causes)
{
    const struct cause_member *next[MOST_OF_A_LEVEL] = {0};
    for (size_t round = 0; round < MOST_OF_A_LEVEL; round++) {
        for (size_t i = 0; i < MOST_OF_A_LEVEL && i < causes->count; i++) {
            const struct cause_member *member = round ? next[i] : causes->items[i].first;
            if (!member || annotator->written[LEVEL_ERROR] == MOST_OF_A_LEVEL)
                continue;
            annotate_failure(annotator, &causes->items[i], member);
            next[i] = member->next;
        }
    }
}

/* Returns how many errors and warnings the runs called for. */
static size_t annotate_runs(struct annotator *annotator, const struct tg_report *report, size_t most_errors)
{
    size_t wanted = 0;
    for (size_t r = 0; r < report->runs.count; r++) {
        const struct tg_run *run = report->runs.items[r];
        const char *const remark = run_remark(run);
        const enum level level = run_hidden_failure(run) ? LEVEL_ERROR : LEVEL_WARNING;
        wanted += remark != NULL;
        if (!remark || annotator->written[level] == (level == LEVEL_ERROR ? most_errors : MOST_OF_A_LEVEL))
            continue;
        add_reason(annotator, phrase_remark(&annotator->scratch, run), run->source, run->line);
        add_traceback(annotator, run->failure);
        phrase_run(&annotator->scratch, run);
        buffer_format(&annotator->scratch, ": %s", run_label(run));
        annotate(annotator, level, buffer_text(&annotator->scratch), run, run->failure);
    }
    for (const struct empty_log *log = report->empty_logs; log; log = log->next) {
        wanted += log->failure != NULL;
        if (!log->failure || annotator->written[LEVEL_WARNING] == MOST_OF_A_LEVEL)
            continue;
        add_reason(annotator, phrase_empty_log(&annotator->scratch, log), log->source, log->failure->line);
        add_traceback(annotator, log->failure);
        annotate(annotator, LEVEL_WARNING, "no test run", NULL, NULL);
    }
    return wanted;
}

static void annotate_flaky(struct annotator *annotator, const struct tg_run *run)
{
    for (size_t t = 0; t < run->test_count && annotator->written[LEVEL_WARNING] < MOST_OF_A_LEVEL; t++) {
        const struct tg_test *test = run->tests[t];
        if (!test_is_flaky(test))
            continue;
        buffer_format(&annotator->message, "Flaky: passed on try %zu. First try: ", test_retry_count(test) + 1);
        add_reason(annotator, phrase_reason(&annotator->scratch, test->extra->retry), run->source, test->line);
        annotate(annotator, LEVEL_WARNING, test->id, run, test->extra->retry->file ? test->extra->retry : test);
    }
}

void github_write(struct writer *writer, const struct tg_report *report)
{
    struct annotator annotator = {.writer = writer};
    const struct verdict verdict = verdict_of_report(writer->options, report);
    struct causes causes = causes_of_unexcused(report, writer->options);
    causes_fold_envs(&causes, report);

    const size_t kept_for_tests = causes.tests < MOST_OF_A_LEVEL / 2 ? causes.tests : MOST_OF_A_LEVEL / 2;
    const size_t wanted =
        annotate_runs(&annotator, report, MOST_OF_A_LEVEL - kept_for_tests) + causes.tests + verdict.totals.flaky;
    annotate_failures(&annotator, &causes);
    for (size_t r = 0; r < report->runs.count; r++)
        annotate_flaky(&annotator, report->runs.items[r]);

    buffer_format(&annotator.message, "%s\n", phrase_headline(&annotator.scratch, &verdict, writer->options));
    buffer_add_text(&annotator.message, phrase_states(&annotator.scratch, &verdict.totals));
    const size_t left_out = wanted - annotator.written[LEVEL_ERROR] - annotator.written[LEVEL_WARNING];
    if (left_out)
        buffer_format(&annotator.message, "\n%zu more annotation%s left out: a step shows %d errors and %d warnings",
                      left_out, plural(left_out), MOST_OF_A_LEVEL, MOST_OF_A_LEVEL);
    annotate(&annotator, LEVEL_NOTICE, "testglean", NULL, NULL);

    causes_free(&causes);
    buffer_free(&annotator.message);
    buffer_free(&annotator.scratch);
}
