#include "cut/gaps.h"

#include "assemble/death.h"
#include "cut/reread.h"

enum { MOST_LINES_AFTER_RUN = 10, MOST_LINES_AFTER_DOTS = 50, MOST_LAST_LINES = 5, LONGEST_DETAILS = 200 };

struct gap {
    struct cut_stream *stream;
    struct assembly *assembly;
    struct range range;
    struct clip text;
    size_t dots; /* the first of some lines that may be a run's dots, and the last; NOT_FOUND if there are none */
    size_t last_dots;
};

/* The run that closed just before the line, or NULL. */
static struct tg_run *run_before(const struct gap *gap, size_t index)
{
    const struct latest_run *latest = &gap->stream->latest;
    return latest->run && latest->run->declared && index - latest->end <= MOST_LINES_AFTER_RUN ? latest->run : NULL;
}

static bool read_as_run(struct gap *gap, size_t start, size_t end, uint8_t table)
{
    struct range range = gap->range;
    range.start = start;
    range.closing = range.end = end;
    range.table = table;
    range.name = gap->stream->next_name;
    range.ending =
        range_skip_blank(&range, end, gap->range.end) + MOST_LAST_LINES >= gap->range.end ? range.ending : QUIET_END;
    struct tg_run *run = range_read(gap->assembly, &range);
    stream_add_run(gap->stream, run, &range);
    gap->dots = NOT_FOUND;
    return run;
}

/* Gives the run's failure its text, and adds the exception in that to its note. */
static void explain_failure(struct gap *gap, struct tg_run *run, uint8_t table, struct span text)
{
    struct tg_test *failure = run->failure;
    if (!failure || !span_trim(text).length)
        return;
    const char *const why = failure->extra->message;
    test_explain(gap->assembly, failure, grammars[table]->explain ? grammars[table]->explain : traceback_explain, text);
    struct test_extra *extra = test_edit(gap->assembly->arena, failure);
    extra->details = assembly_keep(gap->assembly, text);
    /* Without a place it is no traceback, whatever its first line looks like. */
    extra->exception = extra->file_line ? extra->exception : NULL;
    if (extra->exception)
        run->note =
            assembly_sentence(gap->assembly, "%s: %.*s%s%.*s", run->note, REASON_ARGUMENTS(span_of(extra->exception)),
                              extra->message ? ": " : "", REASON_ARGUMENTS(span_of(extra->message)));
    else
        extra->message = why;
}

static struct tg_run *add_dead_runner(struct gap *gap, const struct range *lines, struct span why, bool has_started)
{
    struct tg_run *run =
        cutter_new_failure(gap->stream->cutter, grammars[lines->table]->name, range_line(lines, lines->start)->number,
                           has_started ? "failed run" : "run never started",
                           assembly_sentence(gap->assembly, "%.*s", REASON_ARGUMENTS(why)));
    if (run) {
        run->state = TG_INCOMPLETE;
        run->note = has_started ? run->note : assembly_sentence(gap->assembly, "no test could run: %s", run->note);
    }
    stream_add_run(gap->stream, run, lines);
    return run;
}

static struct span why_of(struct gap *gap, size_t index)
{
    const struct pattern *match =
        shape_match(&gap->assembly->patterns, range_line(&gap->range, index)->shape, range_text(&gap->range, index));
    return match && pattern_group(match, "why").length ? pattern_group(match, "why")
                                                       : span_trim(range_text(&gap->range, index));
}

/* Of several such lines in a row, the last says most. The reason can follow the closing line of a run with no test. */
static size_t read_no_start(struct gap *gap, size_t index)
{
    struct range lines = gap->range;
    lines.start = index;
    lines.table = range_line(&lines, index)->table;
    size_t last = index;
    for (lines.end = index + 1; lines.end < gap->range.end && lines.end - index < LONGEST_DETAILS; lines.end++) {
        const enum sign sign = line_sign(range_line(&lines, lines.end));
        if (sign == SIGN_NO_START && lines.end == last + 1)
            last = lines.end;
        else if (sign && sign != SIGN_MAIN_FRAME && sign != SIGN_TEST_FRAME)
            break;
    }
    range_mark_lines(&lines, index, last + 1, ROLE_RUN_FAILURE, NULL);
    struct tg_run *run = run_before(gap, index);
    const struct span why = why_of(gap, last);
    if (run && gap->stream->latest.table == lines.table && !run->test_count && !run->unnamed) {
        run_fail_to_start(gap->assembly, run, range_line(&lines, index)->number, why);
    } else if (range_line(&lines, index)->shape->traits & SHAPE_STANDS_ALONE &&
               (run = add_dead_runner(gap, &lines, why, false)) &&
               range_line(&lines, last)->shape->traits & SHAPE_BEFORE_OUTPUT) {
        range_add_text(&lines, last + 1, lines.end, &gap->text);
        explain_failure(gap, run, lines.table, clip_take(&gap->text));
    }
    return last + 1;
}

/* What the frames of a dump show. */
struct frames {
    size_t table; /* the first of their runners; NOT_FOUND if they have none */
    size_t crash; /* the line that tells of one, or NOT_FOUND */
    bool calls_test;
    bool has_main;
    bool is_at_start_up;
};

static struct frames read_frames(const struct range *dump)
{
    struct frames frames = {NOT_FOUND, .crash = NOT_FOUND};
    for (size_t i = dump->start; i < dump->end; i++) {
        const struct held_line *line = range_line(dump, i);
        if (!line->shape ||
            (line->shape->traits & SHAPE_FIRST_FRAME && range_shape(dump, i - 1) != range_shape(dump, dump->start)))
            continue;
        const enum sign sign = line->shape->sign;
        frames.crash = sign == SIGN_CRASH && frames.crash == NOT_FOUND ? i : frames.crash;
        frames.calls_test |= sign == SIGN_TEST_FRAME;
        frames.has_main |= sign == SIGN_MAIN_FRAME;
        frames.is_at_start_up |= line_has_trait(line, SHAPE_AT_START_UP);
        if ((sign == SIGN_TEST_FRAME || sign == SIGN_MAIN_FRAME) && line->table < frames.table)
            frames.table = line->table;
    }
    frames.is_at_start_up &= !frames.calls_test && frames.crash == NOT_FOUND;
    return frames;
}

static void read_end_of_process(struct gap *gap, struct range *dump, const struct frames *frames, struct span text)
{
    const bool has_crashed = frames->crash != NOT_FOUND && range_line(dump, frames->crash)->has_failed;
    struct tg_run *run = frames->is_at_start_up ? NULL : run_before(gap, dump->start);
    /* Another script's stack has its module, and none of a runner's frames. */
    const bool is_runners = frames->has_main ? frames->crash == NOT_FOUND || has_crashed
                                             : has_crashed && run && !span_contains(text, " in <module>");
    if (!is_runners)
        return;
    const struct span crash = has_crashed ? crash_words(gap->assembly, dump, frames->crash) : NO_SPAN;
    dump->table = (uint8_t)(frames->has_main ? frames->table : gap->stream->latest.table);
    range_mark_lines(dump, dump->start, dump->end, ROLE_RUN_FAILURE, NULL);
    const char *const what =
        assembly_sentence(gap->assembly, "the runner %s%s%s%.*s", has_crashed ? "crashed" : "failed",
                          frames->is_at_start_up                            ? " before it ran any test"
                          : run && gap->stream->latest.table == dump->table ? " after its closing line"
                                                                            : "",
                          has_crashed ? ": " : "", REASON_ARGUMENTS(crash));
    if (run && gap->stream->latest.table == dump->table)
        run = run_fail(gap->assembly, run, range_line(dump, dump->start)->number, span_of(what)) ? run : NULL;
    else
        run = add_dead_runner(gap, dump, span_of(what), !frames->is_at_start_up);
    if (run && has_crashed && run->failure)
        test_edit(gap->assembly->arena, run->failure)->details = assembly_keep(gap->assembly, text);
    else if (run)
        explain_failure(gap, run, dump->table, text);
}

static size_t read_dump(struct gap *gap, size_t index)
{
    struct range dump = gap->range;
    dump.start = index;
    dump.end = dump_end(&gap->range, index, gap->range.end);
    const struct frames frames = read_frames(&dump);
    const bool has_dots = gap->dots != NOT_FOUND && index - gap->last_dots <= MOST_LINES_AFTER_DOTS;
    const bool ends_dots = has_dots && gap->last_dots + 1 == index && range_line(&dump, index)->continues;
    if (frames.crash != NOT_FOUND && (frames.calls_test || ends_dots) &&
        read_as_run(gap, has_dots ? gap->dots : index, dump.end,
                    frames.calls_test ? (uint8_t)frames.table : range_line(&dump, gap->dots)->table))
        return dump.end;
    dump_add_text(&dump, index, dump.end, &gap->text);
    const struct span text = span_trim_end(clip_take(&gap->text));
    read_end_of_process(gap, &dump, &frames, text);
    if (range_line(&dump, index)->shape->sign == SIGN_TRACEBACK) {
        buffer_set(&gap->stream->cutter->failure.traceback, text);
        gap->stream->cutter->failure.traceback_line = range_line(&dump, index)->number;
    }
    return dump.end;
}

static void read_run_name(struct gap *gap, size_t index)
{
    const struct pattern *match =
        shape_match(&gap->assembly->patterns, range_line(&gap->range, index)->shape, range_text(&gap->range, index));
    struct buffer *name = &gap->assembly->scratch;
    buffer_set(name, match ? pattern_group(match, "name") : NO_SPAN);
    for (size_t i = 0; i < name->length; i++)
        if (name->bytes[i] == '/' || name->bytes[i] == '\\')
            name->bytes[i] = '.';
    gap->stream->next_name = arena_text_or_null(gap->assembly->arena, buffer_span(name));
    gap->stream->next_is_retry |= match && pattern_group(match, "retry").length;
}

/* Returns the line after those that it has read. */
static size_t read_sign(struct gap *gap, size_t index, enum sign sign)
{
    struct cut_stream *stream = gap->stream;
    if (sign == SIGN_TRACEBACK || sign == SIGN_CRASH)
        return read_dump(gap, index);
    if (sign == SIGN_NO_START)
        return read_no_start(gap, index);
    if (sign == SIGN_DOTS) {
        gap->dots = gap->dots == NOT_FOUND || index - gap->last_dots > MOST_LINES_AFTER_DOTS ? index : gap->dots;
        gap->last_dots = index;
    } else if (sign == SIGN_OTHER_COMMAND || sign_is_orchestrators(sign)) {
        stream->latest.run = NULL;
        gap->dots = NOT_FOUND;
    }
    if (sign_is_orchestrators(sign))
        range_mark(&gap->range, index, ROLE_ENVIRONMENT, NULL);
    if (sign == SIGN_RUN_NAME)
        read_run_name(gap, index);
    else if (sign_is_orchestrators(sign))
        envs_read(&stream->envs, stream->cutter, &gap->range, index);
    return index + 1;
}

void gap_read(struct cut_stream *stream, size_t from, size_t to, const struct stream_end *end)
{
    struct cutter *cutter = stream->cutter;
    struct gap gap = {stream,
                      &cutter->assembly,
                      {&stream->hold.lines, from, to, to, to, .ending = *end, .explanation = cutter->explanation},
                      assembly_clip(&cutter->assembly),
                      NOT_FOUND,
                      0};
    size_t trouble = NOT_FOUND; /* the last line of the latest */
    size_t lines_allowed = 0;   /* after it, if the log is to end in it */
    for (size_t i = from; i < to;) {
        const struct held_line *line = lines_have(gap.range.lines, i) ? range_line(&gap.range, i) : NULL;
        const enum sign any = line && line->shape && line->role != ROLE_ECHO ? line->shape->sign : SIGN_NONE;
        const enum sign sign = !any || any == SIGN_TRACEBACK || any == SIGN_CRASH ? any : line_sign(line);
        if (line && line->shape && gap.range.explanation)
            range_mark(&gap.range, i, line->role, NULL);
        i = sign ? read_sign(&gap, i, sign) : i + 1;
        if (sign == SIGN_TRACEBACK || sign == SIGN_OTHER_FAILURE || (sign == SIGN_CRASH && line->has_failed)) {
            trouble = i - 1;
            /* A program that goes on after a traceback has caught the exception. */
            lines_allowed = sign == SIGN_TRACEBACK ? range_skip_blank(&gap.range, i, to) - i + 1 : MOST_LAST_LINES;
        }
    }
    if (to == stream->hold.lines.count && gap.dots != NOT_FOUND && to - gap.last_dots <= MOST_LAST_LINES)
        read_as_run(&gap, gap.dots, to, range_line(&gap.range, gap.dots)->table);
    if (to == stream->hold.lines.count && trouble != NOT_FOUND && to - trouble - 1 <= lines_allowed)
        cutter_note_failure(cutter, range_text(&gap.range, trouble), range_line(&gap.range, trouble)->number);
    reread_lines(stream, from, to, end);
    audit_lines(cutter, &gap.range, NULL, envs_current(&stream->envs));
    clip_free(&gap.text);
}
