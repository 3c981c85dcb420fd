#include "runners/unittest/blocks.h"

#include "base/memory.h"
#include "runners/traceback.h"
#include "runners/unittest/dialects.h"

#include <stdlib.h>

enum { RULE_LENGTH = 70, LONGEST_HEADING = 8 };

static const char heading_pattern[] = "^(?:(?<failed>FAIL)|(?<errored>ERROR)|UNEXPECTED SUCCESS)"
                                      "(?: \\[(?<seconds>[\\d.]++)s\\])?: (?<description>.++)";

struct blocks blocks_new(struct gleaning *gleaning, struct evidence *evidence)
{
    const struct clip clip = gleaning_clip(gleaning);
    return (struct blocks){
        .gleaning = gleaning, .evidence = evidence, .last_live = NOT_FOUND, .traceback = clip, .output = clip};
}

/* '=' or '-' if the line ends in the runner's rule. Output without a line break can stand before it. */
static char rule_of(struct span text)
{
    text = span_trim_end(text);
    const char mark = span_last(text);
    if ((mark != '=' && mark != '-') || text.length < RULE_LENGTH)
        return '\0';
    const size_t start = text.length - RULE_LENGTH;
    if (span_count_leading(span_from(text, start), mark == '=' ? "=" : "-") != RULE_LENGTH ||
        span_at(text, start - 1) == mark)
        return '\0';
    return mark;
}

static struct block *last_block(const struct blocks *blocks)
{
    return &blocks->evidence->blocks[blocks->evidence->block_count - 1];
}

/* An exception raised within unittest itself, such as a failed import's, has no frames above it. Any traceback that
 * follows is part of its message. */
static void explain(struct gleaning *gleaning, struct tg_test *test, struct span text)
{
    struct span type;
    struct span message;
    const bool has_traceback = traceback_explain(gleaning, test, text);
    text = span_from(text, span_count_leading(text, "\n"));
    if (exception_parse(span_head(text, span_find_byte(text, '\n')), &type, &message)) {
        test_edit(NULL, test)->exception = gleaning_keep_line(gleaning, type);
        test_edit(NULL, test)->message = gleaning_keep_line(gleaning, message);
    } else if (!has_traceback) {
        test_edit(NULL, test)->message = gleaning_keep_line(gleaning, text);
    }
}

void blocks_pause(struct blocks *blocks)
{
    if (blocks->place == BLOCK_TRACEBACK || blocks->place == BLOCK_OUTPUT) {
        struct tg_test *test = last_block(blocks)->test;
        const struct span text = clip_take(&blocks->traceback);
        explain(blocks->gleaning, test, text);
        test_edit(NULL, test)->details = gleaning_keep(blocks->gleaning, text);
        test_edit(NULL, test)->output = gleaning_keep(blocks->gleaning, clip_take(&blocks->output));
    }
    blocks->place = BLOCK_NONE;
    blocks->held_rule = '\0';
}

static struct block *add_block(struct blocks *blocks, size_t line)
{
    struct evidence *evidence = blocks->evidence;
    struct block *items = memory_grow(evidence->blocks, evidence->block_count, &blocks->capacity, sizeof *items);
    if (!items)
        return NULL;
    evidence->blocks = items;
    struct tg_test *test = gleaning_test(blocks->gleaning, line);
    if (!test)
        return NULL;
    items[evidence->block_count] = (struct block){.test = test, .heading = "", .previous_live = blocks->last_live};
    return &items[evidence->block_count++];
}

static struct description describe(struct span text)
{
    struct description description;
    const bool has_owner = description_find(text, &description) && !description.before.length &&
                           (description_has_owner(&description) || description_is_fixture(&description) ||
                            span_starts(description.after, " ["));
    return has_owner ? description : description_of_bare(text);
}

static bool read_heading(struct blocks *blocks, const struct line *line)
{
    const struct pattern *match = gleaning_match(blocks->gleaning, heading_pattern, span_trim_end(line->text));
    if (!match)
        return false;
    const enum tg_status status = pattern_group(match, "failed").length    ? TG_FAILED
                                  : pattern_group(match, "errored").length ? TG_ERRORED
                                                                           : TG_XPASSED;
    struct span seconds = pattern_group(match, "seconds");
    const struct description description = describe(pattern_group(match, "description"));
    blocks_pause(blocks);
    /* xmlrunner lists an unexpected success as the address of an object. */
    if (span_starts(description.name, "<xmlrunner.")) {
        blocks->place = BLOCK_SUCCESSES;
        return true;
    }
    struct block *block = add_block(blocks, line->number);
    if (!block)
        return true;
    description_apply(&description, block->test, blocks->gleaning->arena);
    block->test->status = status;
    if (span_take_decimal(&seconds, &block->test->duration))
        block->test->duration_source = DURATION_RUNNER;
    block->heading = arena_text(blocks->gleaning->arena, span_trim_end(line->text));
    block->is_subtest = description.after.length;
    block->is_fixture = description_is_fixture(&description);
    blocks->last_live = blocks->evidence->block_count - 1;
    blocks->live_bad += status_is_bad(status);
    blocks->place = status == TG_XPASSED ? BLOCK_SUCCESSES : BLOCK_HEADING;
    blocks->heading_lines = 0;
    return true;
}

/* Between the heading and its rule stands the docstring. */
static void read_docstring(struct blocks *blocks, struct span text)
{
    struct block *block = last_block(blocks);
    if (span_skip(&text, "Doctest: ")) {
        const struct span heading = span_of(block->heading);
        const struct span first_line = span_from(heading, span_find(heading, 0, ": ") + 2);
        const struct description description = doctest_description(first_line, span_trim_end(text));
        description_apply(&description, block->test, blocks->gleaning->arena);
    }
    if (++blocks->heading_lines == LONGEST_HEADING)
        blocks->place = BLOCK_TRACEBACK;
}

/* "0.012s     test_a (m.T.test_a)" */
static void read_duration(struct blocks *blocks, struct span text)
{
    double seconds = 0;
    if (!span_take_decimal(&text, &seconds) || !span_skip(&text, "s "))
        return;
    struct tg_test **timed = memory_grow(blocks->evidence->timed, blocks->evidence->timed_count,
                                         &blocks->timed_capacity, sizeof(struct tg_test *));
    if (!timed)
        return;
    blocks->evidence->timed = timed;
    struct tg_test *test = test_new(blocks->gleaning->arena, 0);
    if (!test)
        return;
    const struct description description = describe(span_trim(text));
    description_apply(&description, test, blocks->gleaning->arena);
    test->duration = seconds;
    timed[blocks->evidence->timed_count++] = test;
}

static void add_text(struct blocks *blocks, struct span text)
{
    /* The second is nose's and nose2's. */
    if (starts_captured_output(text) || (span_starts(text, "-----") && span_contains(text, ">> begin captured ")))
        blocks->place = BLOCK_OUTPUT;
    clip_add_line(blocks->place == BLOCK_OUTPUT ? &blocks->output : &blocks->traceback, text);
}

static void release_rule(struct blocks *blocks)
{
    if (blocks->held_rule && (blocks->place == BLOCK_TRACEBACK || blocks->place == BLOCK_OUTPUT)) {
        char rule[RULE_LENGTH];
        add_text(blocks, (struct span){memset(rule, blocks->held_rule, sizeof rule), sizeof rule});
    }
    blocks->held_rule = '\0';
}

bool blocks_read(struct blocks *blocks, const struct line *line)
{
    const struct span text = line->text;
    const bool is_open = blocks->place != BLOCK_NONE;
    if (!text.length && (blocks->held_rule || blocks->place == BLOCK_HEADING))
        return is_open;
    if ((blocks->held_rule == '=' || (blocks->place == BLOCK_SUCCESSES && span_starts(text, "UNEXPECTED"))) &&
        read_heading(blocks, line))
        return true;
    release_rule(blocks);

    const char rule = rule_of(text);
    if (rule == '-' && blocks->place == BLOCK_HEADING) {
        blocks->place = BLOCK_TRACEBACK;
    } else if (rule) {
        if (text.length > RULE_LENGTH && (blocks->place == BLOCK_TRACEBACK || blocks->place == BLOCK_OUTPUT))
            add_text(blocks, span_head(text, span_trim_end(text).length - RULE_LENGTH));
        blocks->held_rule = rule;
    } else if (span_is(span_trim_end(text), "Slowest test durations")) {
        blocks_pause(blocks);
        blocks->place = BLOCK_DURATIONS;
    } else if (blocks->place == BLOCK_HEADING) {
        read_docstring(blocks, text);
    } else if (blocks->place == BLOCK_DURATIONS) {
        read_duration(blocks, text);
    } else if (blocks->place == BLOCK_TRACEBACK || blocks->place == BLOCK_OUTPUT) {
        add_text(blocks, text);
    }
    return blocks->place != BLOCK_NONE;
}

void blocks_nest(struct blocks *blocks, size_t count, size_t line)
{
    struct block *items = blocks->evidence->blocks;
    while (count || items[blocks->last_live].test->status == TG_XPASSED) {
        struct block *block = &items[blocks->last_live];
        block->is_nested = true;
        count -= status_is_bad(block->test->status);
        blocks->live_bad -= status_is_bad(block->test->status);
        blocks->last_live = block->previous_live;
    }
    const bool was_in_output = items[blocks->last_live].test->extra->output;
    struct block *rest = add_block(blocks, line);
    if (rest) {
        rest->is_nested = true;
        blocks->place = was_in_output ? BLOCK_OUTPUT : BLOCK_TRACEBACK;
    }
}

void blocks_clear(struct blocks *blocks)
{
    blocks->evidence->block_count = blocks->evidence->timed_count = blocks->live_bad = 0;
    blocks->last_live = NOT_FOUND;
    blocks->place = BLOCK_NONE;
    blocks->held_rule = '\0';
    clip_clear(&blocks->traceback);
    clip_clear(&blocks->output);
}

void blocks_free(struct blocks *blocks)
{
    free(blocks->evidence->blocks);
    free(blocks->evidence->timed);
    clip_free(&blocks->traceback);
    clip_free(&blocks->output);
}
