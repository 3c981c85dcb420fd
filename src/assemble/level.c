#include "assemble/level.h"

#include "assemble/events.h"
#include "assemble/family.h"
#include "assemble/nesting.h"
#include "base/memory.h"

#include <stdlib.h>

/* So that no line is read more than a few times. */
enum { MOST_INNER_LEVELS = 4 };

struct level *level_new(struct assembly *assembly, const char *env)
{
    struct level *level = memory_new(1, sizeof *level);
    if (level)
        *level =
            (struct level){assembly, .envs.outer = env, .moment.previous_time = UNKNOWN_TIME, .inner_host = NOT_FOUND};
    return level;
}

static void free_slot(struct level *level, size_t index)
{
    struct slot *slot = level->slots[index];
    if (!slot)
        return;
    if (parsers[index]->free)
        parsers[index]->free(slot->state);
    open_run_free(&slot->run);
    free(slot->state);
    free(slot);
    level->slots[index] = NULL;
}

void level_forget(struct level *level, const struct parser *parser)
{
    if (!level)
        return;
    level_forget(level->inner, parser);
    for (size_t i = 0; i < parser_count; i++) {
        if (parsers[i] != parser)
            continue;
        if (level->active && level->active == level->slots[i]) {
            level_end_inner(level, NULL);
            for (struct ended_run *ended = level->held.first, *next; ended; ended = next) {
                next = ended->next;
                level_add_run(level, ended);
            }
            level->active = NULL;
            level->held = (struct ended_runs){0};
            level->refused = (struct refused_counts){0};
        }
        free_slot(level, i);
    }
}

void level_free(struct level *level)
{
    if (!level)
        return;
    for (size_t i = 0; i < parser_count; i++)
        free_slot(level, i);
    level_free(level->inner);
    envs_free(&level->envs);
    free(level);
}

void level_add_run(struct level *level, struct ended_run *ended)
{
    if (ended)
        envs_see_run(&level->envs, ended->run);
    ended_runs_add(&level->runs, ended);
}

static void take_env_event(struct level *level, const struct event *event, size_t line)
{
    level_add_run(level, envs_take(&level->envs, level->assembly, event, line));
    if (level->assembly->explanation && event->rule)
        explanation_mark(level->assembly, line, "environment", event->rule);
}

static void update_view(struct slot *slot)
{
    const struct open_run *run = &slot->run;
    const struct tg_test *test = run->progress.named == NOT_FOUND ? NULL : run->executions[run->progress.named].test;
    slot->sink.view = (struct run_view){test ? test->id : NULL, test ? test->name : NULL,
                                        run->phase == RUN_NOT_OPEN ? 0 : run->traits, run->phase != RUN_NOT_OPEN,
                                        run->family->is_running(run)};
}

/* What other parsers were waiting for has not come. */
static void activate(struct slot *slot)
{
    for (size_t i = 0; i < parser_count; i++)
        if (slot->level->slots[i] && slot->level->slots[i] != slot && slot->level->slots[i]->wants_line)
            free_slot(slot->level, i);
    slot->level->active = slot;
    slot->run.env = envs_current(&slot->level->envs);
    slot->run.name = slot->next_name;
    slot->next_name = NULL;
}

/* What an accepted event shows of the line, and of whether the run is alive. */
static void weigh(struct level *level, struct open_run *run, const struct event *event)
{
    const struct span line = level->moment.line->text;
    const struct execution *current = open_run_current(run);
    enum claim claim = event->confidence >= CONFIDENCE_AT_END ? CLAIM_OWN : CLAIM_NONE;
    if (event->kind == EVENT_OUTPUT || event->kind == EVENT_TRACEBACK || event->kind == EVENT_CAPTURED) {
        const bool is_of_line = event->text.start >= line.start && event->text.start <= line.start + line.length;
        level->output = is_of_line ? event->text : level->output;
        if (run->phase != RUN_IN_REPORT && current && execution_extra(current)->has_output_copy)
            claim = CLAIM_ECHO;
    } else if (event->kind == EVENT_ECHO) {
        claim = CLAIM_ECHO;
    } else if (event->confidence == CONFIDENCE_CERTAIN ||
               (event->kind == EVENT_TEST_START && claim && run->phase != RUN_NOT_OPEN)) {
        claim = CLAIM_PROOF;
    } else if (event->rule && !event->confidence) {
        claim = CLAIM_DECORATION;
    }
    if (claim == CLAIM_PROOF ||
        (event->kind == EVENT_FAILURE_HEADING && !level->refused.count && !(level->inner && level->inner->active)))
        run->alive_line = level->moment.line->number;
    if (event->confidence == CONFIDENCE_CERTAIN)
        level->refused = (struct refused_counts){.weighed = level->refused.weighed};
    level->claim = claim > level->claim ? claim : level->claim;
}

static bool take_counts(struct slot *slot, const struct event *event, size_t line)
{
    struct level *level = slot->level;
    struct open_run *run = &slot->run;
    open_run_open(run, event->counts->line ? event->counts->line : line, &level->moment);
    if (!level->active)
        activate(slot);
    if (level->assembly->explanation)
        notes_add_event(run, event, line);
    struct note *note = run->notes.last;
    const bool is_taken = nesting_take_counts(level, event->counts, line);
    if (!is_taken && note)
        note_withdraw(note);
    return is_taken;
}

static bool take_event(struct slot *slot, const struct event *event, size_t line)
{
    struct level *level = slot->level;
    struct open_run *run = &slot->run;
    switch (event->kind) {
    case EVENT_END:
        run->is_over = true;
        run->killed = arena_text_or_null(level->assembly->arena, event->text);
        return true;
    case EVENT_RUN_NAME:
        slot->next_name = arena_text_or_null(level->assembly->arena, event->text);
        return true;
    case EVENT_RUN_START:
        level->is_suspended = run->phase != RUN_NOT_OPEN && run->parser->peek;
        break;
    case EVENT_COPY_START:
        slot->copy_line = slot->copy_line || run->phase != RUN_NOT_OPEN ? slot->copy_line : line;
        break;
    default:
        break;
    }
    return open_run_take(run, event, &level->moment);
}

static bool take(struct event_sink *sink, const struct event *event)
{
    struct slot *slot = (struct slot *)sink;
    struct level *level = slot->level;
    struct open_run *run = &slot->run;
    const size_t line = event_line(event, &level->moment);
    if (event->kind >= EVENT_ENV_START) {
        take_env_event(level, event, line);
        return true;
    }
    const bool is_taken =
        !run->is_over && (event->kind == EVENT_COUNTS ? take_counts(slot, event, line) : take_event(slot, event, line));
    if (run->phase != RUN_NOT_OPEN && !level->active)
        activate(slot);
    if (is_taken)
        weigh(level, run, event);
    if (is_taken && level->assembly->explanation && event->kind != EVENT_COUNTS && event->kind != EVENT_END) {
        if (event->kind == EVENT_ECHO || event->kind == EVENT_RUN_NAME)
            explanation_mark(level->assembly, line, event->kind == EVENT_ECHO ? "echo" : "run name", event->rule);
        else
            notes_add_event(run, event, line);
    }
    update_view(slot);
    return is_taken;
}

static bool knows(struct event_sink *sink, struct span id)
{
    struct open_run *run = &((struct slot *)sink)->run;
    return open_run_find(run, id) || table_has(&run->named_in_report, id) ||
           table_has(&run->named_in_report, open_run_key(run, id));
}

static struct slot *slot_of(struct level *level, size_t index)
{
    if (level->slots[index])
        return level->slots[index];
    struct assembly *assembly = level->assembly;
    struct slot *slot = memory_new(1, sizeof *slot);
    void *state = slot ? memory_new(1, parsers[index]->state_size + 1) : NULL;
    if (!state) {
        free(slot);
        return NULL;
    }
    *slot = (struct slot){{take, knows, .patterns = &assembly->patterns, .scratch = &assembly->parser_scratch},
                          level,
                          state,
                          .run = open_run_new(assembly, parsers[index])};
    return level->slots[index] = slot;
}

static void give_line(struct slot *slot, const struct line *line)
{
    slot->sink.begun = line_begun(line, slot->level->moment.previous_time);
    slot->wants_line = slot->run.parser->read(slot->state, &slot->sink, line);
}

static void end_active(struct level *level, const struct stream_end *end)
{
    struct slot *slot = level->active;
    if (!slot)
        return;
    if (!slot->run.has_ended || slot->run.is_over) {
        slot->run.is_over = false;
        slot->run.parser->end(slot->state, &slot->sink);
        slot->wants_line = false;
    }
    nesting_end_run(level, end);
    level->is_suspended = false;
    update_view(slot);
}

static void hold_inner_runs(struct level *level)
{
    for (struct ended_run *ended = level->inner->runs.first, *next; ended; ended = next) {
        next = ended->next;
        ended->host = level->inner_host;
        ended->began_in_section = level->inner_began_in_section;
        if (ended->host < level->active->run.execution_count)
            execution_edit(level->assembly->arena, &level->active->run.executions[ended->host])->has_inner_run = true;
        ended_runs_add(&level->held, ended);
    }
    level->inner->runs = (struct ended_runs){0};
}

void level_end_inner(struct level *level, const struct stream_end *end)
{
    level->is_suspended = false;
    if (!level->inner)
        return;
    level_end(level->inner, end);
    hold_inner_runs(level);
    level_free(level->inner);
    level->inner = NULL;
}

/* Gives up on the oldest of too many unfinished inner runs. The outermost run is never given up. */
static void limit_depth(struct level *level)
{
    size_t depth = 0;
    for (const struct level *inner = level->inner; inner; inner = inner->inner)
        depth++;
    if (depth <= MOST_INNER_LEVELS)
        return;
    struct level *further = level->inner->inner;
    const bool was_suspended = level->is_suspended;
    level->inner->inner = NULL;
    level_end_inner(level, NULL);
    level->inner = further;
    level->is_suspended = was_suspended;
}

/* A later run may come in an envelope that the dead one did not have. */
static void pass_inward(struct level *level, const struct line *line, struct span text)
{
    const struct open_run *run = &level->active->run;
    if (!level->inner && !(level->inner = level_new(level->assembly, envs_current(&level->envs))))
        return;
    if (!level->inner->active) {
        level->inner_host =
            run->phase != RUN_IN_REPORT && run->family->is_running(run) ? run->progress.current : NOT_FOUND;
        level->inner_began_in_section = run->section.place;
    }
    struct line part = *line;
    part.text = text;
    struct line inward = part;
    inward.text = line_unwrapped(&part);
    level->inner->moment.previous_time = level->moment.previous_time;
    level_read(level->inner, &inward);
    hold_inner_runs(level);
    level->is_suspended &= level->inner->active != NULL;
    limit_depth(level);
}

bool level_has_dots(const struct level *level)
{
    for (size_t i = 0; i < parser_count; i++)
        if (level->slots[i] && level->slots[i]->run.dots.line)
            return true;
    return false;
}

static bool is_attentive(const struct level *level)
{
    for (size_t i = 0; level && i < parser_count; i++)
        if (level->slots[i] &&
            (level->slots[i] == level->active || level->slots[i]->wants_line || level->slots[i]->run.dots.line))
            return true;
    return false;
}

/* False if the run turns out to have ended before the line. */
static bool read_in_run(struct level *level, const struct line *line)
{
    struct slot *slot = level->active;
    struct open_run *run = &slot->run;
    if (!level->refused.closing)
        run_clock_see(&run->clock, line);
    const enum event_kind kind = level->is_suspended ? run->parser->peek(slot->state, &slot->sink, line) : EVENT_OUTPUT;
    if (level->is_suspended && nesting_is_outer_line(level, kind, line)) {
        open_run_decide(run, line->number, RULE("nesting.inner-run-died"));
        level_end_inner(level, NULL);
    }
    if (level->is_suspended && kind != EVENT_COUNTS)
        EMIT(&slot->sink,
             run->section.place == TEXT_OUTPUT ? EVENT_CAPTURED
             : run->section.place              ? EVENT_TRACEBACK
                                               : EVENT_OUTPUT,
             .traits = TRAIT_MIXED, .text = line->text);
    else
        give_line(slot, line);
    const bool is_over = run->is_over;
    if (is_over || run->has_ended) {
        end_active(level, NULL);
        return !is_over;
    }
    if (level->claim == CLAIM_NONE && !level->output.start && level->assembly->explanation)
        notes_add_event(run, &(struct event){.kind = run->phase == RUN_IN_REPORT ? EVENT_DECORATION : EVENT_OUTPUT},
                        line->number);
    if (level->claim == CLAIM_PROOF && level->inner) {
        const bool is_suspended = level->is_suspended;
        level_end_inner(level, NULL);
        level->is_suspended = is_suspended;
    }
    if (level->claim == CLAIM_ECHO)
        return true;
    if (level->output.start)
        pass_inward(level, line, level->output);
    else if (level->claim == CLAIM_NONE || (level->claim != CLAIM_PROOF && is_attentive(level->inner)))
        pass_inward(level, line, line->text);
    return true;
}

enum answer { ANSWER_NO, ANSWER_YES, ANSWER_ASK_AGAIN };

/* Whether the parser has made something of the line. It must be asked again if a run of its own ended before it. */
static enum answer offer_to(struct level *level, size_t index, const struct line *line)
{
    struct slot *slot = slot_of(level, index);
    if (!slot)
        return ANSWER_NO;
    give_line(slot, line);
    const bool is_over = slot->run.is_over;
    if (is_over || slot->run.has_ended)
        end_active(level, NULL);
    slot->run.is_over = false;
    level->claim = is_over ? CLAIM_NONE : level->claim;
    return is_over ? ANSWER_ASK_AGAIN : level->active || level->claim > CLAIM_DECORATION ? ANSWER_YES : ANSWER_NO;
}

/* Parsers that are in the middle of something come first. */
static void offer(struct level *level, const struct line *line)
{
    unsigned declined = 0;
    for (size_t i = 0; i < parser_count; i++) {
        if (!level->slots[i] || !(level->slots[i]->wants_line || level->slots[i]->run.dots.line))
            continue;
        const enum answer answer = offer_to(level, i, line);
        if (answer == ANSWER_YES)
            return;
        declined |= answer == ANSWER_NO ? 1U << i : 0;
    }
    for (size_t i = 0; i < parser_count; i++)
        if (!(declined >> i & 1) && parsers[i]->may_start(line->text) && offer_to(level, i, line) == ANSWER_YES)
            return;
    envs_add_output(&level->envs, line->text);
}

/* An orchestrator's line also ends the run that it started. */
static bool read_env_line(struct level *level, const struct line *line)
{
    struct event event;
    const bool may_be_own =
        !level->active ||
        (!level->active->run.section.place && (level->envs.open_count || level->assembly->env_pattern)) ||
        (level->refused.closing && level->envs.open_count);
    if (!may_be_own || !envs_find_event(level->assembly, line->text, &event) ||
        (level->active && !envs_are_run_by(&level->envs, &event)))
        return false;
    level_end(level, event.status == TG_FAILED && event.output.length
                         ? &(struct stream_end){END_FAILED, event.output, line->number}
                         : NULL);
    take_env_event(level, &event, line->number);
    level->claim = CLAIM_OWN;
    return true;
}

void level_read(struct level *level, const struct line *line)
{
    level->moment.line = line;
    level->claim = CLAIM_NONE;
    level->output = (struct span){0};
    if (!read_env_line(level, line) && (!level->active || !read_in_run(level, line))) {
        level->claim = CLAIM_NONE;
        offer(level, line);
    }
    level->moment.previous_time = line->clock.time;
    level->last_line = line->number;
}

void level_read_dump(struct level *level, const struct dump *dump, const struct line *line)
{
    const struct parser *parser = dump_parser(dump, &level->assembly->patterns);
    size_t index = 0;
    while (parser && parsers[index] != parser)
        index++;
    struct slot *slot = parser && !level->active ? slot_of(level, index) : NULL;
    if (!slot)
        return;
    level->moment.line = line;
    parser->end(slot->state, &slot->sink);
    end_active(level, NULL);
    open_run_free(&slot->run);
    dump_emit(dump, &slot->sink);
    end_active(level, NULL);
}

/* Dots alone open no run, unless the stream ended under them and there is reason to believe in them. */
static bool died_among_dots(const struct open_run *run, const struct stream_end *end)
{
    const size_t *dots = run->dots.statuses;
    const bool show_failure = dots[TG_PASSED] && (dots[TG_FAILED] || dots[TG_ERRORED]);
    return run->dots.line && ((end && end->kind == END_STOPPED) ||
                              (show_failure && (run->dots.are_cut || (end && end->kind == END_FAILED))));
}

void level_end(struct level *level, const struct stream_end *end)
{
    const struct line last = {.text = NO_SPAN, .number = level->last_line, .clock = NO_CLOCK};
    const struct line *present = level->moment.line;
    level->moment.line = &last;
    end_active(level, end);
    for (size_t i = 0; i < parser_count; i++) {
        struct slot *slot = level->slots[i];
        if (!slot)
            continue;
        if (died_among_dots(&slot->run, end)) {
            EMIT(&slot->sink, EVENT_RUN_START, .rule = RULE("death.among-dots"), .line = slot->run.dots.line);
            slot->run.progress.style = STYLE_DOTS;
        } else if (slot->wants_line) {
            parsers[i]->end(slot->state, &slot->sink);
        }
        end_active(level, end);
        slot->wants_line = false;
        open_run_free(&slot->run);
        update_view(slot);
    }
    level->moment.line = present;
}
