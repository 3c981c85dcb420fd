#include "cut/pair.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    MOST_LINES_AFTER_TOTAL = 200, /* it is on stderr, so buffered output can come before the next */
    MOST_LINES_AMONG_CLOSING = 3,
    MOST_HEADERS_TRIED = 8,
    MOST_RANGES_JOINED = 16,
    TRIALS_OF_A_LINE = 8, /* on average, so that no log takes quadratic time */
};

struct tg_run *range_read(struct assembly *assembly, struct range *range)
{
    const struct grammar *grammar = grammars[range->table];
    struct builder builder;
    range_mark_lines(range, range->start, range->end, ROLE_RUNNER, NULL);
    if (range_sign(range, range->start) == SIGN_HEADER)
        range_mark(range, range->start, ROLE_RUN_START, NULL);
    for (size_t i = range->closing; i < range->end; i++)
        if (sign_is_closing(line_sign(range_line(range, i))))
            range_mark(range, i, ROLE_COUNTS, NULL);
    const bool is_run =
        builder_open(&builder, assembly, range, grammar->name, grammar->explain) && grammar->read(&builder);
    struct tg_run *run = is_run ? builder_finish(&builder) : NULL;
    builder_free(&builder);
    return run;
}

/* Reads the range only to see whether its counts agree. */
static bool is_verified(struct pairing *pairing, struct range range)
{
    struct assembly *assembly = &pairing->cutter->assembly;
    pairing->lines_tried += range.end - range.start;
    if (pairing->lines_tried / TRIALS_OF_A_LINE > pairing->lines->count)
        return false;
    struct arena *const own = assembly->arena;
    struct arena scratch = {0};
    const size_t tests_made = assembly->reading->tests_made;
    assembly_use_arena(assembly, &scratch);
    range.is_trial = true;
    const struct tg_run *run = range_read(assembly, &range);
    const bool agrees = run && run->state == TG_VERIFIED;
    range_mark_lines(&range, range.start, range.end, ROLE_TEXT, NULL);
    assembly_use_arena(assembly, own);
    assembly->reading->tests_made = tests_made;
    arena_free(&scratch);
    return agrees;
}

static const struct held_line *sign_line(const struct pairing *pairing, size_t at)
{
    return lines_at(pairing->lines, pairing->signs[at]);
}

static void push(struct pairing *pairing, size_t index)
{
    const struct held_line *line = lines_at(pairing->lines, index);
    uint32_t *signs = memory_grow(pairing->signs, pairing->count, &pairing->capacity, sizeof *signs);
    if (!signs)
        return;
    pairing->signs = signs;
    size_t *headers = line_sign(line) == SIGN_HEADER ? memory_grow(pairing->headers, pairing->header_count,
                                                                   &pairing->header_capacity, sizeof *headers)
                                                     : NULL;
    if (headers) {
        pairing->headers = headers;
        headers[pairing->header_count++] = pairing->count;
    }
    signs[pairing->count++] = (uint32_t)index;
    pairing->captured += line_sign(line) == SIGN_CAPTURED;
    if (line_has_trait(line, SHAPE_OPENS_RUN) && !pairing->opening[line->table]++)
        pairing->open_tables |= UINT32_C(1) << line->table;
}

static void pop(struct pairing *pairing)
{
    const struct held_line *line = sign_line(pairing, --pairing->count);
    pairing->header_count -= pairing->header_count && pairing->headers[pairing->header_count - 1] == pairing->count;
    pairing->captured -= line_sign(line) == SIGN_CAPTURED;
    if (line_has_trait(line, SHAPE_OPENS_RUN) && !--pairing->opening[line->table])
        pairing->open_tables &= ~(UINT32_C(1) << line->table);
}

/* Frames are for whoever reads their dump. */
static void note_signs(struct pairing *pairing, size_t end)
{
    for (; pairing->seen < end; pairing->seen++) {
        const enum sign sign = line_sign(lines_at(pairing->lines, pairing->seen));
        if (sign && !sign_is_closing(sign) && (sign < SIGN_MAIN_FRAME || sign_is_orchestrators(sign)))
            push(pairing, pairing->seen);
    }
}

/* Takes the signs and the closed runs from the range's start on, and makes those runs its inner ones. */
static struct cut *claim(struct pairing *pairing, const struct range *range, bool is_whole)
{
    struct cut *cut = arena_new(&pairing->memory, 1, sizeof *cut);
    while (pairing->count && pairing->signs[pairing->count - 1] >= range->start)
        pop(pairing);
    if (!cut)
        return NULL;
    *cut = (struct cut){*range, .is_whole = is_whole};
    size_t end = range->end;
    for (bool has_inner = true; has_inner;) {
        struct cut *inner = pairing->latest;
        has_inner = inner && inner->range.start >= range->start;
        for (size_t i = has_inner ? inner->range.end : range->start; is_whole && i < end; i++)
            lines_at(pairing->lines, i)->owner = range->id;
        if (has_inner) {
            end = inner->range.start;
            pairing->latest = inner->sibling;
            inner->sibling = cut->inner;
            cut->inner = inner;
        }
    }
    return cut;
}

/* The nearest, unless that one's counts do not agree and an earlier one's do: its run has then died within a test of
 * the earlier one. NOT_FOUND if there is none. */
static size_t find_header(struct pairing *pairing, struct range range)
{
    size_t starts[MOST_HEADERS_TRIED];
    size_t count = 0;
    for (size_t h = pairing->header_count; h-- > 0 && pairing->header_count - h <= MOST_HEADERS_TRIED;)
        if (sign_line(pairing, pairing->headers[h])->table == range.table)
            starts[count++] = pairing->signs[pairing->headers[h]];
    for (size_t i = 0; count > 1 && i < count; i++) {
        range.start = starts[i];
        if (is_verified(pairing, range))
            return starts[i];
    }
    return count ? starts[0] : NOT_FOUND;
}

/* Closing lines that lack their run may be the true ones of an earlier range, whose own a test printed. */
static bool take_back_closing(struct pairing *pairing, struct range *range)
{
    struct cut *earlier = pairing->latest;
    for (size_t tries = 1; earlier && !earlier->is_whole && tries < MOST_RANGES_JOINED; tries++)
        earlier = earlier->sibling;
    if (!earlier || !earlier->ends_in_output || earlier->range.table != range->table ||
        earlier->range.start > range->start)
        return false;
    struct range joined = *range;
    joined.start = earlier->range.start;
    joined.id = earlier->range.id;
    if (!is_verified(pairing, joined))
        return false;
    earlier->is_whole = false;
    *range = joined;
    return true;
}

static bool ends_in_output(const struct pairing *pairing, const struct range *range)
{
    for (size_t at = pairing->count; at-- > 0 && pairing->signs[at] >= range->start;)
        if (sign_line(pairing, at)->table == range->table && !line_has_trait(sign_line(pairing, at), SHAPE_WEAK))
            return sign_opens_output(line_sign(sign_line(pairing, at)));
    return false;
}

static struct signs signs_from(const struct pairing *pairing, size_t first, uint8_t table)
{
    const bool has_header =
        pairing->header_count && sign_line(pairing, pairing->headers[pairing->header_count - 1])->table == table;
    return (struct signs){pairing->lines, first ? pairing->signs + first : pairing->signs, pairing->count - first,
                          has_header};
}

static void close_run(struct pairing *pairing)
{
    const struct closing_lines closing = pairing->closing;
    const struct held_line *first = lines_at(pairing->lines, closing.first);
    const struct held_line *last = lines_at(pairing->lines, closing.end - 1);
    pairing->closing.end = 0;
    if (line_sign(last) < SIGN_CLOSING_END && !line_has_trait(first, SHAPE_STANDS_ALONE) && !last->has_failed)
        return;
    struct range range = {pairing->lines, closing.first,        closing.first,       closing.end,
                          closing.end,    ++pairing->cut_count, .table = last->table};
    struct run_start start = {NOT_FOUND, true};
    if (line_has_trait(first, SHAPE_NEEDS_HEADER))
        start.line = find_header(pairing, range);
    const struct signs before = signs_from(pairing, 0, range.table);
    if (start.line == NOT_FOUND)
        start = grammars[range.table]->find_start(&pairing->cutter->assembly, &before, &range);
    if (start.line == NOT_FOUND)
        return;
    range.start = start.line;
    start.is_whole = start.is_whole || take_back_closing(pairing, &range);
    const bool is_in_output = ends_in_output(pairing, &range);
    struct cut *cut = claim(pairing, &range, start.is_whole);
    pairing->seen = range.end;
    if (!cut)
        return;
    cut->ends_in_output = is_in_output;
    cut->sibling = pairing->latest;
    pairing->latest = cut;
    push(pairing, range.end - 1);
}

void pairing_expect(struct pairing *pairing, const struct held_line *next)
{
    if (!pairing->closing.end)
        return;
    const enum sign sign = line_sign(next);
    const struct held_line *last = lines_at(pairing->lines, pairing->closing.end - 1);
    const size_t patience =
        grammars[last->table]->activity == ACTIVITY_BUSY ? MOST_LINES_AFTER_TOTAL : MOST_LINES_AMONG_CLOSING;
    if (line_has_trait(next, SHAPE_OPENS_RUN) || sign == SIGN_CLOSING_START || sign == SIGN_CLOSING ||
        sign == SIGN_NO_START || sign_is_orchestrators(sign) ||
        (pairing->lines->count - pairing->closing.end >= patience && !sign_is_closing(sign)))
        close_run(pairing);
}

void pairing_add(struct pairing *pairing)
{
    const size_t index = pairing->lines->count - 1;
    const enum sign sign = line_sign(lines_at(pairing->lines, index));
    if (!pairing->closing.end)
        note_signs(pairing, index + 1);
    if (!sign_is_closing(sign))
        return;
    pairing->closing = (struct closing_lines){pairing->closing.end ? pairing->closing.first : index, index + 1};
    if (sign >= SIGN_CLOSING_END)
        close_run(pairing);
}

/* How far back among the signs a dead run can reach. It takes in another run, or an orchestrator's line, only where
 * that stands in the output of a test, and the run went on afterwards. */
static size_t reach_of_dead_run(const struct pairing *pairing, uint8_t table)
{
    size_t after_other = 0;
    enum sign later = SIGN_NONE;
    for (size_t at = pairing->count; at-- > 0;) {
        const struct held_line *line = sign_line(pairing, at);
        const enum sign sign = line_sign(line);
        if (sign_is_closing(sign) || sign_is_orchestrators(sign) || sign == SIGN_NO_START) {
            after_other = after_other ? after_other : at + 1;
        } else if (line->table != table ? sign == SIGN_HEADER : !after_other || !line_has_trait(line, SHAPE_WEAK)) {
            const bool goes_on =
                sign == SIGN_TEST_START ? later == SIGN_RESULT : sign_opens_output(sign) && later >= SIGN_PART;
            if (after_other && !goes_on)
                return after_other;
            if (sign == SIGN_HEADER)
                return at + (line->table != table);
            after_other = 0;
            later = sign;
        }
    }
    return after_other;
}

static struct stream_end ending_at(struct pairing *pairing, size_t limit, const struct stream_end *end)
{
    if (limit == pairing->lines->count)
        return *end;
    const struct held_line *line = lines_at(pairing->lines, limit);
    const enum sign sign = line_sign(line);
    const struct pattern *match =
        sign == SIGN_COMMAND_FAILED || sign == SIGN_ENV_FAILED || sign == SIGN_TIMED_OUT
            ? shape_match(&pairing->cutter->assembly.patterns, line->shape, lines_text(pairing->lines, limit))
            : NULL;
    return match ? (struct stream_end){END_FAILED, pattern_group(match, "why"), .line = line->number} : QUIET_END;
}

struct reach {
    size_t first;
    uint8_t table;
};

static struct cut *claim_dead_run(struct pairing *pairing, size_t limit, struct reach *reach)
{
    const size_t last = pairing->signs[pairing->count - 1];
    const uint8_t table = lines_at(pairing->lines, last)->table;
    if (reach->first >= pairing->count || reach->table != table)
        *reach = (struct reach){reach_of_dead_run(pairing, table), table};
    struct range range = {pairing->lines, pairing->signs[reach->first], limit,         limit,
                          limit,          ++pairing->cut_count,         .table = table};
    if (line_sign(sign_line(pairing, reach->first)) != SIGN_HEADER) {
        const struct signs before = signs_from(pairing, reach->first, table);
        const size_t start = grammars[table]->find_start(&pairing->cutter->assembly, &before, &range).line;
        range.start = start < last ? start : last;
    }
    return claim(pairing, &range, false);
}

struct cut *pairing_take(struct pairing *pairing, size_t limit, const struct stream_end *end)
{
    if (pairing->closing.end)
        close_run(pairing);
    note_signs(pairing, limit);
    struct cut *first = NULL;
    struct reach reach = {NOT_FOUND, 0};
    for (size_t free_end = limit; pairing->count;) {
        const struct held_line *line = sign_line(pairing, pairing->count - 1);
        const enum sign sign = line_sign(line);
        struct cut *cut = NULL;
        if (line_has_trait(line, SHAPE_OPENS_RUN)) {
            cut = claim_dead_run(pairing, free_end, &reach);
            if (cut)
                cut->range.ending = ending_at(pairing, free_end, end);
        } else {
            free_end =
                sign_is_orchestrators(sign) || sign == SIGN_NO_START ? pairing->signs[pairing->count - 1] : free_end;
            cut = sign_is_closing(sign) ? pairing->latest : NULL;
            pairing->latest = cut ? cut->sibling : pairing->latest;
            pop(pairing);
        }
        if (cut) {
            cut->range.limit = limit;
            cut->sibling = first;
            first = cut;
            free_end = cut->range.start;
        }
    }
    pairing->latest = NULL;
    return first;
}

void pairing_free(struct pairing *pairing)
{
    free(pairing->signs);
    free(pairing->headers);
    arena_free(&pairing->memory);
}
