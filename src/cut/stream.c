#include "cut/stream.h"

#include "base/memory.h"
#include "cut/gaps.h"
#include "cut/reread.h"

#include <stdlib.h>

enum {
    HELD_BEFORE_READING = 256 << 10,
    HELD_BESIDE_CAPTURED = 32 << 20, /* a copy of captured output may be the first sign of a run */
    PIECES_OF_WHOLE_TEXT = 16,       /* after so many, only so much of the rest of a line is searched: */
    SEARCHED_OF_REST = 2048,
};

static const struct found_shape NO_SHAPE = {.shape = NULL};

void stream_add_run(struct cut_stream *stream, struct tg_run *run, const struct range *range)
{
    if (!run)
        return;
    run->env = envs_current(&stream->envs);
    run->is_retry |= stream->next_is_retry;
    cutter_add_run(stream->cutter, run);
    envs_add_run(&stream->envs, run, range->end);
    stream->next_name = NULL;
    stream->next_is_retry = false;
    stream->latest = (struct latest_run){run, range->end, range->table};
    for (size_t i = range->start; range->explanation && i < range->end; i++) {
        struct explained_line *line = explanation_line(range->explanation, range_line(range, i)->number);
        if (line)
            line->run = (uint32_t)run->number;
    }
}

/* Only counts that agree show that a run within another was the output of a test. */
static void read_cut(struct cut_stream *stream, struct cut *cut, bool may_hoist)
{
    struct cutter *cutter = stream->cutter;
    struct range *range = &cut->range;
    range->name = stream->next_name;
    range->explanation = cutter->explanation;
    struct tg_run *run = range_read(&cutter->assembly, range);
    stream_add_run(stream, run, range);
    for (struct cut *inner = cut->inner; may_hoist && inner && !(run && run->state == TG_VERIFIED);
         inner = inner->sibling) {
        if (inner->is_whole && range_line(range, inner->range.end - 1)->role <= ROLE_OUTPUT)
            read_cut(stream, inner, false);
    }
    if (may_hoist)
        audit_lines(cutter, range, run, envs_current(&stream->envs));
    if (!run && may_hoist && !cut->inner)
        gap_read(stream, range->start, range->end, &range->ending);
    else if (!range_has_closing(range))
        reread_lines(stream, range->start, range->end, &range->ending);
}

static void read_held(struct cut_stream *stream, size_t limit, const struct stream_end *end)
{
    struct lines *lines = &stream->hold.lines;
    const size_t first = stream->done;
    for (struct cut *cut = pairing_take(&stream->pairing, limit, end); cut; cut = cut->sibling) {
        if (lines_at(lines, cut->range.start)->role == ROLE_ECHO)
            continue;
        gap_read(stream, stream->done, cut->range.start, &QUIET_END);
        read_cut(stream, cut, true);
        stream->done = cut->range.end;
    }
    gap_read(stream, stream->done, limit, end);
    stream->done = limit;
    arena_free(&stream->pairing.memory);
    for (size_t i = first / BLOCK_LINES * BLOCK_LINES; i + 2 * (size_t)BLOCK_LINES < limit; i += BLOCK_LINES)
        lines_release_block(lines, i - (i ? BLOCK_LINES : 0));
}

/* What is held can be read when no run is open, and the next line is the first of something new. Weak signs just
 * before that line may be the start of its run. */
static void read_held_if_due(struct cut_stream *stream, const struct held_line *next)
{
    const struct pairing *pairing = &stream->pairing;
    const struct lines *lines = &stream->hold.lines;
    const enum sign sign = line_sign(next);
    if (pairing->open_tables || pairing->closing.end ||
        lines->bytes < (pairing->captured ? HELD_BESIDE_CAPTURED : HELD_BEFORE_READING) ||
        lines->count - stream->done < 4 * (size_t)BLOCK_LINES)
        return;
    const bool is_new =
        sign == SIGN_HEADER || sign == SIGN_TEST || sign == SIGN_TEST_START || sign_is_orchestrators(sign);
    if (!is_new && lines->bytes < HELD_BESIDE_CAPTURED)
        return;
    size_t limit = pairing->seen > stream->hold.stretch ? pairing->seen : stream->hold.stretch;
    while (limit < lines->count &&
           !(line_sign(lines_at(lines, limit)) && line_sign(lines_at(lines, limit)) <= SIGN_PART))
        limit++;
    read_held(stream, limit, &QUIET_END);
}

static void hold_piece(struct cut_stream *stream, struct held_line *piece, struct span text,
                       const struct found_shape *found)
{
    struct hold *hold = &stream->hold;
    piece->shape = found->shape;
    piece->table = (uint8_t)found->table;
    piece->has_failed = found->has_failed;
    /* The line below it is the runner's, so what stood before it was output. */
    if (found->shape && found->shape->follows && lines_have(&hold->lines, stream->previous)) {
        struct held_line *previous = lines_at(&hold->lines, stream->previous);
        if (previous->is_behind_text && !previous->looks_wrapped && previous->shape == found->shape->follows &&
            !stream->pairing.closing.end) {
            previous->is_behind_text = false;
            stream->pairing.seen = stream->pairing.seen < stream->previous ? stream->pairing.seen : stream->previous;
        }
    }
    pairing_expect(&stream->pairing, piece);
    const bool is_clippable = line_is_clippable(piece);
    if (!is_clippable) {
        hold_end_stretch(hold, piece, text);
        read_held_if_due(stream, piece);
    }
    if (hold_add(hold, piece, text) && !is_clippable)
        pairing_add(&stream->pairing);
    if (line_has_trait(piece, SHAPE_OPENS_RUN))
        stream->activity = grammars[piece->table]->activity;
    if (sign_is_orchestrators(line_sign(piece)))
        stream->orchestrators |= UINT32_C(1) << piece->table;
    if (found->shape || span_trim_end(text).length) {
        stream->context.previous = found->shape;
        stream->context.test_row = shape_is_sure_test(found->shape) && !piece->is_behind_text ? found->row : NULL;
        stream->context.test_table = found->table;
        stream->previous = hold->lines.count - 1;
    }
    const struct closing_lines *closing = &stream->pairing.closing;
    stream->context.at_work = stream->pairing.open_tables | stream->orchestrators;
    stream->context.is_closing = closing->end ? UINT32_C(1) << lines_at(&hold->lines, closing->first)->table : 0;
    piece->continues = true;
    piece->is_behind_text = piece->looks_wrapped = false;
}

static bool is_busy(const struct cut_stream *stream)
{
    return stream->pairing.open_tables || stream->pairing.closing.end;
}

static void start_hunk(struct cut_stream *stream, const struct shape *shape, struct span text)
{
    const struct pattern *match = shape_match(&stream->cutter->assembly.patterns, shape, text);
    for (size_t side = 0; match && side < 2; side++) {
        struct span count = pattern_group(match, side ? "new" : "old");
        stream->diff_lines[side] = 1;
        span_take_count(&count, &stream->diff_lines[side]);
    }
}

/* Counts the line off the hunk, if it is one of its own. */
static bool is_in_hunk(struct cut_stream *stream, struct span text)
{
    size_t *const left = stream->diff_lines;
    const bool is_old = !span_starts(text, "+");
    const bool is_new = !span_starts(text, "-");
    const bool is_own = left[0] >= is_old && left[1] >= is_new && (!text.length || span_starts_among(text, " +-"));
    left[0] = is_own ? left[0] - is_old : 0;
    left[1] = is_own ? left[1] - is_new : 0;
    return is_own;
}

/* Holds the first piece of `text`, or two, and returns how many bytes that was. */
static size_t hold_next(struct cut_stream *stream, struct held_line *piece, struct span text, size_t most,
                        const struct line *line)
{
    const struct shapes *shapes = &stream->cutter->shapes;
    const struct found_shape found = shapes_find(shapes, span_head(text, most), &stream->context);
    const struct span before = span_head(text, found.shape ? found.extent.start : 0);
    size_t start = 0;
    if (found.shape && found.shape->sign == SIGN_DIFF && !before.length && !is_busy(stream))
        start_hunk(stream, found.shape, text);
    if (!found.shape || (!span_trim(before).length && (!before.length || !is_busy(stream)))) {
        start = found.shape && found.shape->sign != SIGN_TRACEBACK ? before.length : 0;
    } else if (found.shape->traits & SHAPE_AFTER_OUTPUT && span_last(before) != ' ' && span_last(before) != '\t' &&
               (found.shape->traits & SHAPE_BEFORE_OUTPUT || found.extent.end >= span_trim_end(text).length)) {
        const struct found_shape first = shapes_find(shapes, before, &stream->context);
        hold_piece(stream, piece, before, first.extent.start ? &NO_SHAPE : &first);
        start = before.length;
    } else {
        piece->is_behind_text = true;
        piece->looks_wrapped = !piece->continues && line_looks_wrapped(line);
    }
    const bool leaves_rest = !piece->is_behind_text && found.shape && found.shape->traits & SHAPE_BEFORE_OUTPUT;
    const size_t end = leaves_rest && span_trim(span_from(text, found.extent.end)).length && found.extent.end
                           ? found.extent.end
                           : text.length;
    hold_piece(stream, piece, span_from(span_head(text, end), start), &found);
    return end;
}

static enum activity read_line(void *state, const struct line *line)
{
    struct cut_stream *stream = state;
    struct cutter *cutter = stream->cutter;
    struct held_line piece = {.time = line->clock.time,
                              .wall = line->clock.wall,
                              .number = (uint32_t)line->number,
                              .is_early = line->clock.early,
                              .was_in_run = is_busy(stream),
                              .is_unfinished = line->unfinished,
                              .may_be_cut = line->may_be_cut};
    if (stream->is_reread && !line->has_prefix)
        return ACTIVITY_IDLE;
    if (cutter->explanation && !stream->is_reread)
        explanation_add_text(cutter->explanation, line->number, line->text);
    if (cutter->env_pattern && pattern_match(cutter->env_pattern, line->text)) {
        hold_piece(stream, &piece, line->text, &(struct found_shape){&users_env_shape, .table = USERS_ENV_TABLE});
    } else if (is_in_hunk(stream, line->text) || (line->is_plain && !is_busy(stream))) {
        hold_piece(stream, &piece, line->text, &NO_SHAPE);
    } else {
        struct span rest = line->text;
        for (size_t pieces = 0; !pieces || rest.length; pieces++)
            rest = span_from(rest, hold_next(stream, &piece, rest,
                                             pieces < PIECES_OF_WHOLE_TEXT ? SIZE_MAX : SEARCHED_OF_REST, line));
    }
    return !is_busy(stream) ? ACTIVITY_IDLE : stream->pairing.open_tables ? stream->activity : ACTIVITY_BUSY;
}

static void *open_stream(void *user, struct span env)
{
    struct cutter *cutter = user;
    struct cut_stream *stream = memory_new(1, sizeof *stream);
    if (stream)
        *stream = (struct cut_stream){
            cutter, .hold.options = cutter->assembly.options,
            .pairing = {.cutter = cutter, .lines = &stream->hold.lines}, .is_reread = cutter->depth,
            .envs.outer = env.length ? arena_text(cutter->assembly.arena, env) : cutter->reread_env};
    return stream;
}

static void close_stream(void *state, const struct stream_end *end)
{
    struct cut_stream *stream = state;
    struct cutter *cutter = stream->cutter;
    if (!cutter->is_abandoned) {
        hold_end_stretch(&stream->hold, &(struct held_line){.shape = NULL}, NO_SPAN);
        read_held(stream, stream->hold.lines.count, end->kind == END_QUIET && !stream->is_reread ? &cutter->end : end);
        envs_conclude(&stream->envs, cutter);
        if (end->kind == END_UNCOLLECTED && stream->latest.run && !stream->latest.run->doubt)
            stream->latest.run->doubt = "the CI system stopped collecting the log, so later runs may be missing";
        if (end->kind != END_QUIET)
            cutter_note_failure(cutter, end->reason, end->line);
    }
    envs_free(&stream->envs);
    pairing_free(&stream->pairing);
    lines_free(&stream->hold.lines);
    free(stream);
}

static void explain_line(void *user, size_t number, struct span text, enum role role, const char *rule)
{
    const struct cutter *cutter = user;
    if (!cutter->depth)
        explanation_add_text(cutter->explanation, number, text);
    explanation_mark(cutter->explanation, number, role,
                     rule ? arena_text(cutter->explanation->arena, span_of(rule)) : NULL, NULL);
}

struct line_sink cutter_sink(struct cutter *cutter)
{
    const bool wants_all = cutter->explanation || cutter->env_pattern;
    return (struct line_sink){.open = open_stream,
                              .read = read_line,
                              .close = close_stream,
                              .explain = cutter->explanation ? explain_line : NULL,
                              .user = cutter,
                              .find_anchor = shapes_find_anchor,
                              .anchor_user = &cutter->shapes,
                              .most_plain_bytes = wants_all ? SIZE_MAX : hold_most_bytes(cutter->assembly.options)};
}
