#include "assemble/counts.h"

#include "assemble/death.h"
#include "shapes/shapes.h"

enum { MOST_DIGITS = 15 };

void counts_add(struct counts *counts, struct span word, size_t count, const struct count_meaning *meanings)
{
    for (size_t i = 0; i < counts->word_count; i++)
        if (span_equal(word, counts->words[i].word))
            return;
    if (counts->word_count == MOST_COUNT_WORDS || !word.length)
        return;
    counts->words[counts->word_count++] = (struct count_word){word, count};
    for (; meanings && meanings->word; meanings++)
        counts->statuses[meanings->status] += span_is(word, meanings->word) ? count : 0;
}

size_t counts_of_word(const struct counts *counts, const char *word)
{
    for (size_t i = 0; i < counts->word_count; i++)
        if (span_is(counts->words[i].word, word))
            return counts->words[i].count;
    return 0;
}

static bool take_count(struct span *text, size_t *count)
{
    return span_count_leading(*text, "0123456789") <= MOST_DIGITS && span_take_count(text, count);
}

static void add_item(struct counts *counts, struct span item, const struct count_meaning *meanings)
{
    size_t count = 0;
    item = span_trim(item);
    const size_t equals = span_find_byte(item, '=');
    const struct span word = span_head(item, equals == NOT_FOUND ? span_find_byte(item, ':') : equals);
    struct span number = span_trim_start(span_from(item, word.length + 1));
    if (take_count(&item, &count) && span_starts(item, " "))
        counts_add(counts, span_trim_start(item), count, meanings);
    else if (take_count(&number, &count))
        counts_add(counts, word, count, meanings);
}

void counts_add_list(struct counts *counts, struct span list, const struct count_meaning *meanings)
{
    for (struct span item; span_split(&list, ',', &item);) {
        const size_t joint = span_find(item, 0, " and ");
        add_item(counts, span_head(item, joint), meanings);
        add_item(counts, span_from(span_from(item, joint), strlen(" and ")), meanings);
    }
}

static void add_closing_line(struct counts *counts, const struct pattern *match, const struct count_meaning *meanings)
{
    struct span tests = pattern_group(match, "tests");
    struct span minutes = pattern_group(match, "minutes");
    struct span seconds = pattern_group(match, "seconds");
    size_t whole_minutes = 0;
    if (take_count(&tests, &counts->tests))
        counts_add(counts, span_of("tests"), counts->tests, NULL);
    if (span_take_decimal(&seconds, &counts->duration) && take_count(&minutes, &whole_minutes))
        counts->duration += 60 * (double)whole_minutes;
    counts_add_list(counts, pattern_group(match, "counts"), meanings);
    counts->has_failed |= pattern_group(match, "failed").length > 0;
}

struct counts counts_read(struct assembly *assembly, const struct range *range, const struct count_meaning *meanings)
{
    struct counts counts = NO_COUNTS;
    for (size_t i = range->closing; i < range->end; i++) {
        const struct held_line *line = range_line(range, i);
        const struct pattern *match = sign_is_closing(line_sign(line))
                                          ? shape_match(&assembly->patterns, line->shape, range_text(range, i))
                                          : NULL;
        if (match)
            add_closing_line(&counts, match, meanings);
        counts.has_failed |= match && line->has_failed;
    }
    return counts;
}

void counts_pass_the_rest(struct counts *counts)
{
    size_t others = 0;
    for (enum tg_status status = TG_FAILED; status <= TG_XPASSED; status++)
        others += counts->statuses[status];
    counts->statuses[TG_PASSED] = counts->tests != NOT_FOUND && counts->tests > others ? counts->tests - others : 0;
}

void builder_declare(struct builder *builder, const struct counts *counts)
{
    struct tg_run *run = builder->run;
    run->duration = counts->duration;
    run->declared_failure |= counts->has_failed;
    run->declared = arena_new(builder->assembly->arena, counts->word_count + 1, sizeof *run->declared);
    for (size_t i = 0; run->declared && i < counts->word_count; i++)
        run->declared[run->declared_count++] = (struct declared_count){
            arena_text(builder->assembly->arena, counts->words[i].word), counts->words[i].count};
}

void builder_conclude(struct builder *builder, const struct verification *verification)
{
    verify_conclude(verification, builder->run, range_line(builder->range, builder->range->closing)->number,
                    builder->assembly->arena);
}

void builder_add_unnamed(struct builder *builder, const char *file, enum tg_status status, size_t count)
{
    struct tg_run *run = builder->run;
    const size_t groups = run->unnamed_group_count;
    if (!count)
        return;
    /* The array doubles whenever it is full. */
    if (!(groups & (groups - 1))) {
        struct unnamed_tests *grown = arena_new(builder->assembly->arena, groups ? 2 * groups : 1, sizeof *grown);
        if (!grown)
            return;
        if (groups)
            memcpy(grown, run->unnamed_groups, groups * sizeof *grown);
        run->unnamed_groups = grown;
    }
    run->unnamed_groups[run->unnamed_group_count++] = (struct unnamed_tests){file, count, status};
    run->unnamed += count;
}

void builder_compare(struct builder *builder, const struct counts *counts, const size_t found[STATUS_COUNT],
                     bool is_verbose)
{
    struct verification verification = {0};
    if (is_verbose && counts->tests != NOT_FOUND)
        verify_count(&verification, "tests", counts->tests, builder->test_count);
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        if (is_verbose || found[status] >= counts->statuses[status])
            verify_count(&verification, status_name(status), counts->statuses[status], found[status]);
        else
            builder_add_unnamed(builder, NULL, status, counts->statuses[status] - found[status]);
    }
    builder_declare(builder, counts);
    if (counts->word_count)
        builder_conclude(builder, &verification);
    else
        builder->run->note = NO_CLOSING_COUNTS;
}

bool builder_read_counts_only(struct builder *builder, struct counts counts)
{
    const struct range *range = builder->range;
    range_mark_lines(range, range->start, range->closing, ROLE_OUTPUT, NULL);
    counts.has_failed |= counts_bad(&counts) > 0;
    if (range_has_closing(range))
        builder_compare(builder, &counts, (const size_t[STATUS_COUNT]){0}, false);
    else
        death_conclude(builder, &(struct death){range->start, range->end, .is_certain = true});
    return true;
}
