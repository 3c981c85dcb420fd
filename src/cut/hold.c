#include "cut/hold.h"

#include "base/clip.h"

enum {
    LEAST_KEPT = 64 << 10,   /* so that a traceback can be understood, whatever --max-output is */
    KEPT_OF_UNWANTED = 2048, /* of output that no report will show, unless the log turns out to mislead */
    MOST_UNWANTED = 8 << 20, /* below this much in all, such output is kept like any other */
    MOST_WEAK_LINES = 32768,
    LINE_COST = 4, /* so that blank lines add up too */
};

static enum sign sign_before(const struct hold *hold)
{
    return hold->stretch ? line_sign(lines_at(&hold->lines, hold->stretch - 1)) : SIGN_NONE;
}

size_t hold_most_bytes(const tg_options *options)
{
    return options->max_output > LEAST_KEPT ? options->max_output : LEAST_KEPT;
}

static size_t limit_of(const struct hold *hold)
{
    const size_t wanted = hold->options->capture == CAPTURE_NONE ? 0 : hold->options->max_output;
    if (sign_before(hold) != SIGN_CAPTURED)
        return hold_most_bytes(hold->options);
    return wanted > KEPT_OF_UNWANTED ? wanted : KEPT_OF_UNWANTED;
}

/* Keeps the head, the tail, and the latest lines with a weak shape. The marks for the cuts lie in the part that is left
 * out when the text is clipped to the same limit for a report. */
static void clip_stretch(struct hold *hold, size_t limit)
{
    struct lines *lines = &hold->lines;
    size_t head = hold->stretch;
    size_t tail = lines->count;
    for (size_t bytes = 0; head < tail && bytes <= limit / 2; head++)
        bytes += lines_at(lines, head)->length + 1;
    for (size_t bytes = 0; head < tail && bytes <= limit / 2; tail--)
        bytes += lines_at(lines, tail - 1)->length + 1;
    size_t weak = tail;
    for (size_t count = 0; head < weak && count < MOST_WEAK_LINES; weak--)
        count += lines_at(lines, weak - 1)->shape != NULL;

    struct lines kept = {0};
    bool is_cut = false;
    for (size_t i = head; head < tail && i < lines->count; i++) {
        struct held_line line = *lines_at(lines, i);
        const bool is_kept = i >= tail || (i >= weak && line.shape);
        line.continues &= is_kept && !is_cut;
        line.shape = is_kept ? line.shape : NULL;
        line.has_failed &= is_kept;
        if (is_kept || !is_cut)
            lines_add(&kept, &line, is_kept ? lines_text(lines, i) : span_of("[... cut ...]"));
        is_cut = !is_kept;
    }
    if (head < tail)
        lines_truncate(lines, head);
    for (size_t i = 0; i < kept.count; i++)
        lines_add(lines, lines_at(&kept, i), lines_text(&kept, i));
    lines_free(&kept);

    hold->stretch_bytes = 0;
    for (size_t i = hold->stretch; i < lines->count; i++)
        hold->stretch_bytes += lines_at(lines, i)->length + LINE_COST;
    hold->clipped_bytes = hold->stretch_bytes;
}

/* The sections of one test's subtests have headings that start alike, and each repeats the output so far. */
static bool repeats_section(const struct hold *hold, struct span heading)
{
    if (!lines_have(&hold->lines, hold->last_section - 1))
        return false;
    const struct span earlier = lines_text(&hold->lines, hold->last_section - 1);
    const size_t length = span_find(earlier, 0, ") ");
    return length != NOT_FOUND && span_equal(span_head(earlier, length + 2), span_head(heading, length + 2));
}

static bool is_unwanted(const struct hold *hold)
{
    if (hold->options->capture != CAPTURE_FAILED || sign_before(hold) != SIGN_TEST_START)
        return hold->options->capture != CAPTURE_ALL &&
               (sign_before(hold) == SIGN_TEST || sign_before(hold) == SIGN_TEST_START);
    bool has_passed = false;
    for (size_t i = hold->stretch; i < hold->lines.count; i++) {
        const struct held_line *line = lines_at(&hold->lines, i);
        if (line_has_trait(line, SHAPE_FAILED))
            return false;
        has_passed |= line_has_trait(line, SHAPE_PASSED);
    }
    return has_passed;
}

void hold_end_stretch(struct hold *hold, const struct held_line *next, struct span text)
{
    const enum sign sign = line_sign(next);
    if (hold->output_bytes > MOST_UNWANTED && hold->stretch_bytes > KEPT_OF_UNWANTED &&
        (sign == SIGN_SECTION ? sign_before(hold) == SIGN_CAPTURED && repeats_section(hold, text)
                              : sign_is_progress(sign) && is_unwanted(hold)))
        clip_stretch(hold, KEPT_OF_UNWANTED);
    else if (hold->stretch_bytes > KEPT_OF_UNWANTED && hold->stretch_bytes / 2 > limit_of(hold))
        clip_stretch(hold, limit_of(hold));
    hold->output_bytes += hold->stretch_bytes;
    hold->last_section = sign == SIGN_SECTION ? hold->lines.count + 1 : hold->last_section;
}

bool hold_add(struct hold *hold, const struct held_line *line, struct span text)
{
    if (!line_is_clippable(line)) {
        const bool is_added = lines_add(&hold->lines, line, text);
        hold->stretch = hold->lines.count;
        hold->stretch_bytes = hold->clipped_bytes = 0;
        return is_added;
    }
    struct clip clip = {.limit = text.length > LEAST_KEPT ? limit_of(hold) + LEAST_KEPT : SIZE_MAX};
    if (text.length > clip.limit) {
        clip_add(&clip, text);
        text = clip_take(&clip);
    }
    const bool is_added = lines_add(&hold->lines, line, text);
    hold->stretch_bytes += text.length + LINE_COST;
    if (clip.kept.bytes)
        clip_free(&clip);
    if (hold->stretch_bytes > 4 * (size_t)LEAST_KEPT + 2 * hold->clipped_bytes &&
        hold->stretch_bytes / 2 > limit_of(hold))
        clip_stretch(hold, limit_of(hold));
    return is_added;
}
