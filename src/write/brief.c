#include "write/brief.h"

#include "analysis/cause_text.h"
#include "analysis/envs.h"
#include "analysis/excerpt.h"
#include "write/phrases.h"
#include "write/size_limit.h"
#include "write/terminal.h"

enum { MOST_REASON_BYTES = 300, MOST_LINE_BYTES = 160, MOST_TESTS_OF_A_CAUSE = 3, MOST_LAST_LINES = 10 };

struct brief {
    struct writer *writer;
    struct causes runs;
    struct causes tests;
    struct verdict verdict;
    size_t most; /* bytes */
    struct buffer line;
    struct buffer scratch;
};

static void end_line(struct brief *brief)
{
    terminal_add_plain(&brief->writer->text, buffer_span(&brief->line));
    buffer_add_byte(&brief->writer->text, '\n');
    brief->line.length = 0;
    if (brief->most == SIZE_MAX)
        writer_drain(brief->writer);
}

/* Without a traceback, a node id still names the file. Failing that, the log is a place to jump to, if there is one. */
static void add_place(struct brief *brief, const struct tg_run *run, const struct tg_test *test)
{
    const struct span id = span_of(test->id);
    const struct span path = span_head(id, span_find(id, 0, "::"));
    size_t line = test->extra->file_line;
    if (test->file) {
        buffer_add_text(&brief->line, test->file);
    } else if (run->runner->id_style == ID_NODE && span_ends(path, ".py")) {
        buffer_add(&brief->line, path);
    } else if (has_log_place(run->source, test->line)) {
        buffer_add_text(&brief->line, phrase_place(&brief->scratch, run->source, 0));
        line = test->line;
    } else {
        return;
    }
    buffer_format(&brief->line, ":%zu: ", line ? line : 1);
}

static void add_failure(struct brief *brief, const struct cause_member *member, bool is_run)
{
    add_place(brief, member->run, member->test);
    if (is_run && !member->run->number)
        buffer_format(&brief->line, "no test run in %s: ", phrase_place(&brief->scratch, member->run->source, 0));
    else
        buffer_format(&brief->line, "%s: ", is_run ? phrase_run(&brief->scratch, member->run) : member->test->id);
    const char *const reason = member->test == member->run->failure ? phrase_remark(&brief->scratch, member->run)
                                                                    : phrase_root_reason(&brief->scratch, member->test);
    phrase_add_cut(&brief->line, span_of(reason), MOST_REASON_BYTES);
    if (member->envs)
        buffer_format(&brief->line, " (%s)", member->envs);
    end_line(brief);
}

static void add_indented(struct brief *brief, const char *label, struct span text)
{
    buffer_format(&brief->line, "    %s", label);
    phrase_add_cut(&brief->line, text, MOST_LINE_BYTES);
    end_line(brief);
}

static void add_rest(struct brief *brief, size_t count, size_t shown, const char *noun)
{
    if (count <= shown)
        return;
    buffer_format(&brief->line, "    (%zu more %s%s)", count - shown, noun, plural(count - shown));
    end_line(brief);
}

/* A frame is not written "FILE:LINE:", which an editor would take for a further failure. */
static void add_frame(struct brief *brief, const char *label, const struct frame *frame)
{
    if (!frame->line)
        return;
    buffer_format(&brief->line, "    %s", label);
    phrase_add_cut(&brief->line, frame->file, MOST_LINE_BYTES);
    buffer_format(&brief->line, ", line %zu%s", frame->line, frame->statement.length ? ": " : "");
    phrase_add_cut(&brief->line, frame->statement, MOST_LINE_BYTES);
    end_line(brief);
}

static void add_other_exception(struct brief *brief, const char *label, const struct other_exception *exception)
{
    if (!exception->text.length)
        return;
    add_indented(brief, label, exception->text);
    add_frame(brief, "  through ", &exception->through);
    add_frame(brief, "  raised in ", &exception->raised);
}

static void add_excerpt(struct brief *brief, const struct tg_test *test)
{
    const struct excerpt excerpt = excerpt_of(test);
    if (excerpt.statement.length)
        add_indented(brief, "", excerpt.statement);
    for (size_t i = 0; i < excerpt.comparison_count && i < MOST_COMPARISON_LINES; i++)
        add_indented(brief, "", excerpt.comparison[i]);
    add_rest(brief, excerpt.comparison_count, MOST_COMPARISON_LINES, "line");
    add_frame(brief, "called from ", &excerpt.caller);
    for (size_t i = 0; i < excerpt.middle_count; i++)
        add_frame(brief, "through ", &excerpt.middle[i]);
    add_frame(brief, "raised in ", &excerpt.raised);
    add_other_exception(brief, "first exception: ", &excerpt.first);
    for (size_t i = 0; i < excerpt.member_count && i < MOST_MEMBERS; i++)
        add_other_exception(brief, "in the group: ", &excerpt.members[i]);
    add_rest(brief, excerpt.member_count, MOST_MEMBERS, "exception");
    for (size_t i = 0; i < excerpt.output_count; i++)
        add_indented(brief, excerpt.output_is_stderr ? "stderr: " : "output: ", excerpt.output[i]);
}

/* Under --exec there is no log in which to look up why a run failed. */
static void add_last_lines(struct brief *brief, const struct cause_member *member)
{
    const struct tg_test *test = member->test;
    if (test != member->run->failure || test->file || has_log_place(member->run->source, test->line))
        return;
    struct span rest = span_last_lines(span_of(test->extra->details), MOST_LAST_LINES);
    for (struct span line; span_split(&rest, '\n', &line);)
        if (span_trim(line).length)
            add_indented(brief, "", line);
}

/* Returns how many failures it neither named nor counted. */
static size_t add_causes(struct brief *brief, const struct causes *causes, const struct cause_share *share)
{
    size_t left_out = causes->tests;
    for (size_t i = 0; i < share->causes && brief->writer->text.length <= brief->most; i++) {
        const struct cause *cause = &causes->items[i];
        const struct cause_member *member = cause->first;
        const size_t count = cause_share_tests(share, causes, i);
        for (size_t shown = 0; shown < count; shown++, member = member->next) {
            add_failure(brief, member, causes == &brief->runs);
            if (!shown && i < share->detailed) {
                add_excerpt(brief, member->test);
                add_last_lines(brief, member);
            }
        }
        left_out -= count;
        if (count == MOST_TESTS_OF_A_CAUSE && cause->count > count) {
            buffer_format(&brief->line, "    (%zu more with %s)", cause->count - count,
                          cause_text(&brief->scratch, cause->first->test) ? "this cause" : "no reason given");
            end_line(brief);
            left_out -= cause->count - count;
        }
    }
    return left_out;
}

static void add_left_out(struct brief *brief, size_t failures, size_t causes, size_t details)
{
    if (!failures && !details)
        return;
    buffer_add_text(&brief->line, "Left out for --max-bytes:");
    if (failures)
        buffer_format(&brief->line, " %zu failure%s", failures, plural(failures));
    if (causes)
        buffer_format(&brief->line, " (%zu whole cause%s)", causes, plural(causes));
    if (details)
        buffer_format(&brief->line, "%s the details of %zu", failures ? ", and" : "", details);
    end_line(brief);
}

static void add_totals(struct brief *brief)
{
    buffer_add_text(&brief->line, phrase_headline(&brief->scratch, &brief->verdict, brief->writer->options));
    buffer_format(&brief->line, "; %s", phrase_states(&brief->scratch, &brief->verdict.totals));
    end_line(brief);
}

static void write_parts(void *user, size_t parts)
{
    struct brief *brief = user;
    struct cause_share runs = {.causes = size_limit_take(&parts, brief->runs.count)};
    struct cause_share tests = {.causes = size_limit_take(&parts, brief->tests.count)};
    runs.detailed = size_limit_take(&parts, runs.causes);
    tests.detailed = size_limit_take(&parts, tests.causes);
    runs.further = size_limit_take(&parts, runs.causes * (MOST_TESTS_OF_A_CAUSE - 1));
    tests.further = size_limit_take(&parts, tests.causes * (MOST_TESTS_OF_A_CAUSE - 1));

    size_t left_out = add_causes(brief, &brief->runs, &runs);
    left_out += add_causes(brief, &brief->tests, &tests);
    const size_t shown = runs.causes + tests.causes;
    add_left_out(brief, left_out, brief->runs.count + brief->tests.count - shown,
                 shown - runs.detailed - tests.detailed);
    add_totals(brief);
}

/* Of all that is written the totals matter most, so they stay when not even the line before them fits. */
static void write_within_limit(void *user, size_t parts)
{
    struct brief *brief = user;
    write_parts(brief, parts);
    if (!parts && brief->writer->text.length > brief->most) {
        brief->writer->text.length = 0;
        add_totals(brief);
    }
}

void brief_write(struct writer *writer, const struct tg_report *report)
{
    const tg_options *options = writer->options;
    struct brief brief = {.writer = writer,
                          .runs = causes_of_runs(report),
                          .tests = causes_of_unexcused(report, options),
                          .verdict = verdict_of_report(options, report),
                          .most = options->max_bytes ? options->max_bytes : SIZE_MAX};
    causes_fold_envs(&brief.tests, report);
    size_limit_write(writer, brief.most, write_within_limit, &brief);
    causes_free(&brief.runs);
    causes_free(&brief.tests);
    buffer_free(&brief.line);
    buffer_free(&brief.scratch);
}
