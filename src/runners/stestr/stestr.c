/* subunit-trace, which is what stestr prints: "{0} m.T.test_a [0.1s] ... ok", each test's attachments below its line,
 * the failures again, and the totals. A test has a line only once it has ended. */
#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

#include "assemble/death.h"
#include "assemble/sections.h"

enum { RESULT, ATTACHMENT, FAILURES, TOTALS, NO_SUCCESS };

static const struct shape shapes[] = {
    [RESULT] = {"stestr.result", SIGN_TEST, SHAPE_OPENS_RUN | SHAPE_AFTER_OUTPUT,
                .pattern =
                    "\\{\\d++\\} (?<id>\\S.*?)(?: \\[(?:(?<seconds>\\d++\\.\\d++)s(?: [+-]?[\\d.]++%)?)?\\] \\.\\.\\. "
                    "(?:ok|(?<failed>FAILED)|(?<died>inprogress|unknown))| \\.\\.\\. "
                    "(?<skipped>SKIPPED)(?::(?<reason>.*+))?)$"},
    [ATTACHMENT] = {"stestr.attachment", SIGN_NONE, SHAPE_IN_RUN,
                    .pattern = "^Captured (?:(?<traceback>traceback)|.).*:$"},
    [FAILURES] = {"stestr.failures", SIGN_PART, SHAPE_OPENS_RUN | SHAPE_FAILED,
                  .pattern = "(?<!\\S)Failed \\d++ tests - output below:$"},
    [TOTALS] = {"stestr.totals-heading", SIGN_NONE, SHAPE_IN_RUN, .pattern = "^Totals$"},
    [NO_SUCCESS] = {"stestr.no-success", SIGN_CLOSING, SHAPE_FAILED,
                    .pattern = "^No tests were successful during the run$"},
    {"stestr.total", SIGN_CLOSING_START, .pattern = "Ran: (?<tests>\\d++) tests in (?<seconds>[\\d.]++) sec\\.$"},
    {"stestr.last-count", SIGN_CLOSING_END, .pattern = "^ ?- (?<counts>Failed: (?:0|(?<failed>\\d++)))$"},
    {"stestr.count", SIGN_CLOSING_MORE, .pattern = "^ ?- (?<counts>[A-Z][\\w ]++: \\d++)$"},
    {"stestr.no-tests", SIGN_NO_START, SHAPE_STANDS_ALONE,
     .pattern = "(?:Failures during discovery|The test run didn't actually run any tests|"
                "The specified regex doesn't match with anything)$"},
};

static const struct count_meaning meanings[] = {{"Passed", TG_PASSED},
                                                {"Failed", TG_FAILED},
                                                {"Skipped", TG_SKIPPED},
                                                {"Expected Fail", TG_XFAILED},
                                                {"Unexpected Success", TG_XPASSED},
                                                {NULL, TG_PASSED}};

struct reader {
    struct builder *builder;
    struct tg_test *test; /* whose attachments follow, or NULL */
    struct death death;
    size_t found[STATUS_COUNT];
    bool is_verbose;
};

static void read_result(struct reader *reader, size_t index)
{
    struct builder *builder = reader->builder;
    const struct pattern *match = patterns_match(&builder->assembly->patterns, shapes[RESULT].pattern,
                                                 span_trim_end(range_text(builder->range, index)));
    const struct test_name name = test_name_of_id(match ? pattern_group(match, "id") : NO_SPAN);
    struct tg_test *test = match ? builder_new_test(builder, &name, index) : NULL;
    if (!test)
        return;
    struct span number = pattern_group(match, "seconds");
    double seconds = 0;
    if (span_take_decimal(&number, &seconds))
        test_set_duration(test, seconds);
    test->status = pattern_group(match, "failed").length    ? TG_FAILED
                   : pattern_group(match, "skipped").length ? TG_SKIPPED
                                                            : TG_PASSED;
    test_set_message(builder->assembly, test, span_trim(pattern_group(match, "reason")));
    const bool has_died = pattern_group(match, "died").length;
    reader->found[test->status] += !has_died;
    reader->is_verbose = true;
    range_mark(builder->range, index, ROLE_RESULT, test->id);
    /* An error in a failed test's teardown has a line of its own, which takes no time. */
    if (test->status == TG_FAILED && seconds <= 0 && reader->test && strcmp(reader->test->id, test->id) == 0) {
        reader->test->status = TG_FAILED;
        return;
    }
    reader->test = builder_add(builder, test) == NOT_FOUND ? NULL : test;
    if (has_died && reader->test) {
        reader->death.interrupt = span_of("its worker exited without a result");
        death_blame(builder, &reader->death, builder->test_count - 1, false);
    }
}

/* Each piece of a traceback is indented and followed by a blank line. A frame and its source are one piece. */
static struct span mend_traceback(struct builder *builder, size_t from, size_t to)
{
    bool is_in_frames = false;
    bool follows_frame = false;
    for (size_t i = from; i < to; i++) {
        struct span text = span_trim_end(range_text(builder->range, i));
        const struct span content = span_trim(text);
        const bool is_source = follows_frame && span_count_leading(text, " ") >= strlen("    ");
        if (!is_source)
            span_skip(&text, "    ");
        if (content.length || !is_in_frames)
            clip_add_line(&builder->text, text);
        follows_frame = is_source || span_starts(content, "File \"");
        is_in_frames = follows_frame || span_starts(content, "Traceback (most recent");
    }
    return builder_copy(builder, span_trim_end(clip_take(&builder->text)));
}

/* The list of failures gives an id over a rule of its length. */
static bool is_heading(const struct range *range, size_t index)
{
    const struct span rule = index + 1 < range->closing ? span_trim_end(range_text(range, index + 1)) : NO_SPAN;
    return span_at(rule, 0) == '-' && span_count_leading(rule, "-") == rule.length &&
           is_word(span_at(range_text(range, index), 0)) &&
           rule.length == span_characters(span_trim_end(range_text(range, index)));
}

static bool ends_attachment(const struct range *range, size_t index)
{
    return (range_shape(range, index) && range_line(range, index)->table == range->table) || is_heading(range, index) ||
           span_starts(range_text(range, index), "======");
}

/* "Captured traceback:" over a line of tildes. Returns its last line. */
static size_t read_attachment(struct reader *reader, size_t index)
{
    struct builder *builder = reader->builder;
    size_t end = index + 1;
    while (end < builder->range->closing && !ends_attachment(builder->range, end))
        end++;
    const bool is_traceback = builder_group(builder, index, "traceback").length;
    struct section *section = reader->test ? sections_add(builder, index, NO_SPAN, TG_FAILED) : NULL;
    if (!section) {
        range_mark_lines(builder->range, index, end, ROLE_ECHO, NULL);
        return end - 1;
    }
    section->test = reader->test;
    section->details = section->output = section->end = is_traceback ? section->details : index;
    section_extend(builder, section, end - 1, !is_traceback);
    if (is_traceback)
        section->text = mend_traceback(builder, index + 2, end);
    return end - 1;
}

/* The id has its tags, "m.T.test_a[id-7,smoke]", which the line of its result leaves out. */
static void read_heading(struct reader *reader, size_t index, bool has_details)
{
    struct builder *builder = reader->builder;
    const struct span text = span_trim_end(range_text(builder->range, index));
    const size_t start = span_find_byte(text, '[');
    const size_t end = span_find(text, start, "]");
    struct buffer id = {0};
    buffer_set(&id, span_head(text, end == NOT_FOUND ? NOT_FOUND : start));
    buffer_add(&id, span_from(span_from(text, end), 1));
    const struct test_name name = test_name_of_id(buffer_span(&id));
    struct tg_test *test = builder_new_test(builder, &name, index);
    buffer_free(&id);
    const size_t known = test ? builder_find(builder, span_of(test->id)) : NOT_FOUND;
    reader->found[TG_FAILED] += !reader->is_verbose;
    if (test && known == NOT_FOUND && builder_add(builder, test) != NOT_FOUND)
        test->status = TG_FAILED;
    reader->test = known == NOT_FOUND ? test : has_details ? NULL : builder->tests[known];
    range_mark(builder->range, index, ROLE_HEADING, test ? test->id : NULL);
}

static bool read_run(struct builder *builder)
{
    const struct range *range = builder->range;
    struct reader reader = {builder, .death = {.from = range->end, .to = range->end}};
    const size_t failures = range_find(range, range->start, range->closing, &shapes[FAILURES]);
    bool has_details = false; /* below the results, so that the list of failures repeats them */
    for (size_t i = range->start; i < range->closing; i++) {
        if (range_shape(range, i) == &shapes[RESULT] && i < failures) {
            read_result(&reader, i);
        } else if (range_shape(range, i) == &shapes[ATTACHMENT]) {
            has_details |= i < failures && reader.test && reader.test->status == TG_FAILED;
            i = read_attachment(&reader, i);
        } else if (i > failures && is_heading(range, i)) {
            read_heading(&reader, i, has_details);
        } else {
            range_mark(range, i, i == failures ? ROLE_COUNTS : ROLE_OUTPUT, NULL);
        }
    }
    builder->run->declared_failure = failures < range->closing;
    if (range_shape(range, range->end - 1) == &shapes[NO_SUCCESS]) {
        run_fail(builder->assembly, builder->run, builder->run->line, range_text(range, range->end - 1));
    } else if (range_has_closing(range)) {
        /* The total counts results and not tests. A verbose run shows an expected failure as a pass, and an unexpected
         * success as a failure. */
        struct counts counts = counts_read(builder->assembly, range, meanings);
        counts.tests = NOT_FOUND;
        counts.statuses[TG_FAILED] += counts.statuses[TG_XPASSED];
        counts.statuses[TG_PASSED] += reader.is_verbose ? counts.statuses[TG_XFAILED] : 0;
        counts.statuses[TG_XFAILED] = reader.is_verbose ? 0 : counts.statuses[TG_XFAILED];
        counts.statuses[TG_XPASSED] = 0;
        counts.has_failed = counts.statuses[TG_FAILED] || reader.death.test;
        builder_compare(builder, &counts, reader.found, reader.is_verbose);
    }
    if (!range_has_closing(range) || reader.death.test)
        death_conclude(builder, &reader.death);
    return true;
}

const struct grammar stestr_grammar = {
    "stestr", {shapes, COUNT_OF(shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs, read_run, traceback_explain};
