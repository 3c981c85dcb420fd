/* Where a session without a header starts, as under -q. Walking back from its closing line come its parts,
 * each once and in order, and then as many dots as that line counts. */
#include "runners/pytest/dots.h"
#include "runners/pytest/pytest.h"

struct walk {
    const struct counts *counts;
    bool is_closed;
    bool is_within_other; /* a session with a header is open, whose ids and files this quiet one cannot have printed */
    size_t total;         /* of reports, or NOT_FOUND */
    size_t start;
    enum part first_part; /* PART_OTHER until there is one whose order is fixed */
    size_t letters;
    size_t percent; /* of the earliest marker so far, or NOT_FOUND */
    bool has_progress;
    bool has_titles; /* that no part stands above so far */
    bool has_sections;
    bool after_crash;
    bool after_other; /* run or command */
    enum sign later;  /* its own sign after this one */
};

static bool walk_part(struct walk *walk, struct span text, size_t index)
{
    const enum part part = pytest_part_of(text);
    const bool is_fixed = part == PART_ERRORS || part == PART_FAILURES || part == PART_PASSES || part == PART_SUMMARY;
    const bool is_denied = walk->is_closed && ((part == PART_ERRORS && !walk->counts->statuses[TG_ERRORED]) ||
                                               (part == PART_FAILURES && !walk->counts->statuses[TG_FAILED]));
    /* Several titles count as PART_PASSES. */
    const bool is_in_order = !is_fixed || part < walk->first_part || (part == PART_PASSES && part == walk->first_part);
    if (walk->has_progress || is_denied || !is_in_order)
        return false;
    walk->first_part = is_fixed ? part : walk->first_part;
    walk->has_sections |= is_fixed && part != PART_SUMMARY;
    walk->has_titles &= !is_fixed;
    walk->start = index;
    return true;
}

static bool walk_dots(struct walk *walk, const struct held_line *line, struct span text, size_t index)
{
    const struct dots_line dots = dots_line_read(text);
    const size_t percent = dots.marker.percent;
    if (percent != NOT_FOUND && walk->percent != NOT_FOUND &&
        (percent > walk->percent || (percent == 100 && walk->letters)))
        return false;
    if (line->shape != &pytest_shapes[XDIST_START] && !line_has_trait(line, SHAPE_OPENS_RUN) &&
        (!dots.is_clean || walk->has_titles))
        return true;
    walk->letters += dots_line_count(&dots, (size_t[STATUS_COUNT]){0});
    walk->percent = percent == NOT_FOUND ? walk->percent : percent;
    walk->has_progress = true;
    if (!walk->after_crash || walk->letters == walk->total)
        walk->start = index;
    return true;
}

/* The session went on after the dump of a slow test, or of one that ran in a forked process, if its dots follow at
 * once. Any other crash among the dots is passed only if those on both sides add up. */
static void walk_dump(struct walk *walk, const struct range *range, size_t index)
{
    bool may_go_on = line_has_trait(range_line(range, index), SHAPE_MAY_GO_ON);
    const size_t end = dump_end(range, index, walk->start);
    for (size_t i = index; i < end; i++)
        may_go_on |= span_contains(range_text(range, i), "pytest_forked");
    if (may_go_on && walk->has_progress && !walk->after_crash && end == walk->start)
        walk->start = index;
    else
        walk->after_crash |= walk->has_progress || walk->is_closed;
}

/* False if the sign is another run's. */
static bool walk_sign(struct walk *walk, const struct signs *before, size_t at, uint8_t table)
{
    const struct held_line *line = signs_line(before, at);
    const enum sign sign = line_sign(line);
    const struct span text = signs_text(before, at);
    const bool is_full = walk->has_progress && walk->letters >= walk->total;
    const bool is_joined =
        sign == SIGN_DOTS && walk->has_progress && lines_at(before->lines, before->indexes[at] + 1)->continues;
    if (walk->after_other && !sign_opens_output(sign) && walk->later != SIGN_DOTS && !is_joined)
        return line_has_trait(line, SHAPE_WEAK);
    /* A blank line within the text of an exception. */
    if (span_is(span_trim_end(text), "E") && lines_have(before->lines, before->indexes[at] - 1) &&
        span_starts(lines_text(before->lines, before->indexes[at] - 1), "E"))
        return true;
    if (sign == SIGN_DOTS)
        return (!is_full || line->shape == &pytest_shapes[XDIST_START]) &&
               walk_dots(walk, line, text, before->indexes[at]);
    if (line->table != table || sign == SIGN_RESULT || sign == SIGN_HEADER)
        return sign != SIGN_HEADER;
    if (sign == SIGN_PART)
        return walk_part(walk, text, before->indexes[at]);
    if (sign == SIGN_TEST || sign == SIGN_TEST_START) {
        if (!walk->letters && !walk->has_titles && (sign == SIGN_TEST || !walk->after_other))
            walk->start = before->indexes[at];
        return !is_full;
    }
    /* Dots above a title that has no part so far were printed within a section. */
    if (walk->has_progress && (is_full || (!walk->has_titles && walk->percent != NOT_FOUND)))
        return false;
    walk->has_titles |= line->shape != PYTEST(LISTED);
    walk->has_progress = walk->after_crash = false;
    walk->letters = 0;
    walk->percent = NOT_FOUND;
    return true;
}

/* Whether the line is of a session that is not quiet. */
static bool is_loud(const struct signs *before, size_t at)
{
    const struct held_line *line = signs_line(before, at);
    return line_sign(line) == SIGN_HEADER ||
           (line_sign(line) == SIGN_DOTS && dots_line_read(signs_text(before, at)).file.length) ||
           line_sign(line) == SIGN_TEST || line->shape == &pytest_shapes[XDIST_START];
}

/* The header of the session that the sign is of, if it stands in some test's captured output. Else NOT_FOUND. */
static size_t find_captured_header(const struct signs *before, size_t at)
{
    for (size_t signs = 0; at && signs < MOST_SIGNS_OF_OTHERS && line_sign(signs_line(before, at)) != SIGN_HEADER;
         signs++)
        at--;
    return at && line_sign(signs_line(before, at)) == SIGN_HEADER &&
                   line_sign(signs_line(before, at - 1)) == SIGN_CAPTURED
               ? at
               : NOT_FOUND;
}

struct run_start pytest_find_start(struct assembly *assembly, const struct signs *before, const struct range *range)
{
    const struct counts counts = pytest_counts(assembly, range);
    struct walk walk = {&counts,
                        range_has_closing(range),
                        before->has_header,
                        range_has_closing(range) ? 0 : NOT_FOUND,
                        range->closing,
                        PART_OTHER,
                        .percent = NOT_FOUND};
    for (size_t status = 0; walk.is_closed && status < STATUS_COUNT; status++)
        walk.total += counts.statuses[status];
    for (size_t at = before->count, others = 0; at-- > 0 && others++ < MOST_SIGNS_OF_OTHERS;) {
        const struct held_line *line = signs_line(before, at);
        const enum sign sign = line_sign(line);
        if (sign_is_closing(sign) || sign_is_orchestrators(sign) || sign == SIGN_NO_START) {
            if (walk.has_progress && (walk.letters >= walk.total || !sign_is_closing(sign)))
                break;
            walk.after_other = true;
            continue;
        }
        if (sign == SIGN_CRASH)
            walk_dump(&walk, range, before->indexes[at]);
        /* Whatever was taken so far without any dots is the report of the session around it. */
        if (walk.is_within_other && walk.is_closed && line->table == range->table && is_loud(before, at) &&
            !walk.has_titles) {
            const bool is_own =
                walk.has_progress && (walk.letters >= walk.total || line_sign(line) == SIGN_TEST || !walk.has_sections);
            const size_t child =
                !is_own && walk.first_part == PART_SUMMARY ? find_captured_header(before, at) : NOT_FOUND;
            if (child != NOT_FOUND) {
                at = child;
                continue;
            }
            if (line->shape == &pytest_shapes[XDIST_START] && is_own)
                walk.start = before->indexes[at];
            return (struct run_start){is_own ? walk.start : range->closing, is_own};
        }
        if ((line->table == range->table || sign == SIGN_DOTS || sign == SIGN_HEADER) &&
            !walk_sign(&walk, before, at, range->table))
            break;
        if (line->table == range->table && !line_has_trait(line, SHAPE_WEAK)) {
            walk.later = sign;
            walk.after_other = false;
            others = 0;
        }
    }
    const bool says_nothing = walk.is_closed && !counts.word_count &&
                              range_shape(range, range->closing) == PYTEST(RESULTS) && walk.start == range->closing;
    const bool lacks_header = walk.is_closed && line_has_trait(range_line(range, range->closing), SHAPE_NEEDS_HEADER) &&
                              range_sign(range, range->closing) == SIGN_CLOSING;
    return (struct run_start){says_nothing ? NOT_FOUND : walk.start,
                              !lacks_header && (walk.has_progress || walk.has_sections)};
}
