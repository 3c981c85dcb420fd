#include "assemble/explanation.h"

#include "assemble/open_run.h"
#include "base/memory.h"

#include <stdlib.h>

/* A line can come in several pieces, as after a carriage return. */
struct piece {
    struct explained_line line;
    const struct tg_run *run;
    struct piece *next;
};

struct explanation {
    struct pieces {
        struct piece *first;
        struct piece *last;
    } * lines; /* by their numbers */
    size_t count;
    size_t capacity;
};

struct note {
    struct piece *piece;
    const char *role; /* NULL for a decision, which only adds its rule */
    const char *rule;
    const struct tg_test *test; /* it may have been freed by now, if it was none */
    size_t test_line;
    size_t section;
    const char *id;
    enum tg_status status; /* of a result that is in doubt */
    bool is_doubtful_result;
    bool is_repeat; /* of the name before it */
    struct note *next;
};

static const char output_role[] = "output";
static const char other_role[] = "runner";

struct explanation *explanation_new(void)
{
    return memory_new(1, sizeof(struct explanation));
}

void explanation_free(struct explanation *explanation)
{
    if (explanation)
        free(explanation->lines);
    free(explanation);
}

void explanation_add_line(struct assembly *assembly, size_t number, struct span text, const char *role,
                          const char *rule)
{
    struct explanation *explanation = assembly->explanation;
    while (explanation->count <= number) {
        struct pieces *lines =
            memory_grow(explanation->lines, explanation->count, &explanation->capacity, sizeof *lines);
        if (!lines)
            return;
        explanation->lines = lines;
        lines[explanation->count++] = (struct pieces){0};
    }
    struct piece *piece = arena_new(assembly->arena, 1, sizeof *piece);
    if (!piece)
        return;
    piece->line =
        (struct explained_line){assembly->source, arena_text(assembly->arena, text), role, rule, .number = number};
    struct pieces *pieces = &explanation->lines[number];
    *(pieces->first ? &pieces->last->next : &pieces->first) = piece;
    pieces->last = piece;
}

static struct piece *latest_piece(const struct assembly *assembly, size_t number)
{
    return number < assembly->explanation->count ? assembly->explanation->lines[number].last : NULL;
}

void explanation_mark(struct assembly *assembly, size_t number, const char *role, const char *rule)
{
    struct piece *piece = latest_piece(assembly, number);
    if (piece) {
        piece->line.role = role;
        piece->line.rule = rule;
    }
}

void notes_append(struct notes *notes, struct notes more)
{
    if (!more.first)
        return;
    *(notes->first ? &notes->last->next : &notes->first) = more.first;
    notes->last = more.last;
}

static struct note *add_note(struct notes *notes, struct assembly *assembly, size_t line, const char *rule)
{
    struct piece *piece = latest_piece(assembly, line);
    struct note *note = piece ? arena_new(assembly->arena, 1, sizeof *note) : NULL;
    if (note) {
        *note = (struct note){piece, .rule = rule, .section = NOT_FOUND};
        notes_append(notes, (struct notes){note, note});
    }
    return note;
}

void notes_add_decision(struct notes *notes, struct assembly *assembly, size_t line, const char *rule)
{
    add_note(notes, assembly, line, rule);
}

static const char *role_of(enum event_kind kind)
{
    static const char *const roles[EVENT_ENV_END + 1] = {[EVENT_OUTPUT] = output_role,
                                                         [EVENT_COPY_START] = output_role,
                                                         [EVENT_RUN_START] = "run start",
                                                         [EVENT_DOTS] = "dots",
                                                         [EVENT_TEST_START] = "test start",
                                                         [EVENT_RESULT] = "result",
                                                         [EVENT_SUBTEST] = "subtest",
                                                         [EVENT_RETRY] = "retry",
                                                         [EVENT_FAILURE_HEADING] = "failure heading",
                                                         [EVENT_DESCRIPTION] = "failure heading",
                                                         [EVENT_TRACEBACK] = "traceback",
                                                         [EVENT_CAPTURED] = "captured output",
                                                         [EVENT_SUMMARY] = "summary",
                                                         [EVENT_SKIP_SUMMARY] = "summary",
                                                         [EVENT_DURATION] = "duration",
                                                         [EVENT_INTERRUPT] = "run failure",
                                                         [EVENT_RUN_FAILURE] = "run failure",
                                                         [EVENT_COUNTS] = "counts"};
    return roles[kind] ? roles[kind] : other_role;
}

void notes_add_event(struct open_run *run, const struct event *event, size_t line)
{
    const bool is_silent =
        !event->rule && (event->kind == EVENT_RUN_START || event->kind == EVENT_REPORT || event->kind == EVENT_REASON);
    struct note *note = is_silent ? NULL : add_note(&run->notes, run->assembly, line, event->rule);
    if (!note)
        return;
    note->role = event->kind == EVENT_RUN_START && line != run->line ? output_role : role_of(event->kind);
    note->status = event->status;
    note->is_doubtful_result = event->kind == EVENT_RESULT && event->confidence < CONFIDENCE_ALONE;
    if (run->section.place && event->kind != EVENT_COUNTS && event->kind != EVENT_DECORATION) {
        note->section = run->section_count - 1;
    } else if (event->kind == EVENT_SUMMARY || (event->kind == EVENT_DURATION && event->test.name.length)) {
        note->id = run->summary_count ? run->summary[run->summary_count - 1].id : NULL;
    } else if (run->phase != RUN_IN_REPORT && note->role != other_role && event->kind != EVENT_COUNTS &&
               open_run_current(run)) {
        note->test = open_run_current(run)->test;
        note->test_line = note->test->line;
        note->is_repeat =
            open_run_current(run)->kind == EXECUTION_REPEAT || open_run_current(run)->kind == EXECUTION_FIXTURE;
    }
}

void note_withdraw(struct note *note)
{
    note->role = note->rule = NULL;
}

void notes_split(struct open_run *earlier, struct open_run *later)
{
    struct note *note = later->notes.first;
    later->notes = (struct notes){0};
    for (struct note *next; note; note = next) {
        const size_t line = note->piece->line.number;
        next = note->next;
        note->next = NULL;
        notes_append(line < later->line ? &earlier->notes : &later->notes, (struct notes){note, note});
        if (line >= later->line && note->role)
            notes_add_event(earlier, &(struct event){.kind = EVENT_OUTPUT}, line);
        else if (line >= later->line)
            add_note(&earlier->notes, earlier->assembly, line, note->rule);
    }
}

static struct span address_of(const struct tg_test *const *test)
{
    return (struct span){(const char *)test, sizeof(const struct tg_test *)};
}

struct notes notes_resolve(struct open_run *run, const struct tg_run *result)
{
    struct table tests = {0};
    for (size_t i = 0; i < run->execution_count; i++)
        if (run->executions[i].kind != EXECUTION_DROPPED || execution_extra(&run->executions[i])->is_retried)
            table_put(&tests, address_of((const struct tg_test *const *)&run->executions[i].test), i);
    struct notes kept = {0};
    const char *id = NULL;
    for (struct note *note = run->notes.first, *next; note; note = next) {
        next = note->next;
        note->next = NULL;
        const size_t index = table_get(&tests, address_of(&note->test));
        const struct tg_test *test = index == NOT_FOUND ? NULL : run->executions[index].test;
        const bool is_test = test && test->line == note->test_line;
        size_t section = note->section < run->section_count ? note->section : NOT_FOUND;
        const bool is_quoted = section != NOT_FOUND && run->sections[section].execution == NOT_FOUND;
        if (section != NOT_FOUND && !is_quoted)
            id = run->executions[run->sections[section].execution].test->id;
        id = is_test ? test->id : id;
        if (note->test || section != NOT_FOUND)
            note->id = id;
        const bool is_second_result = note->test && !is_test && note->is_repeat;
        if (note->role && (is_quoted || (note->test && !is_test && !is_second_result) ||
                           (is_test && note->is_doubtful_result && note->status != test->status)))
            note->role = is_quoted ? "quoted" : output_role;
        if (note->piece->line.number >= result->line || (note->role != output_role && note->rule))
            notes_append(&kept, (struct notes){note, note});
    }
    table_free(&tests);
    return kept;
}

void notes_apply(struct assembly *assembly, struct notes notes, const struct tg_run *run)
{
    for (const struct note *note = notes.first; note; note = note->next) {
        struct explained_line *line = &note->piece->line;
        const bool is_new = note->piece->run != run;
        if (note->role && is_new) {
            note->piece->run = run;
            line->test = NULL;
        }
        /* A line that holds output and something more is known by that. */
        if (note->role && (is_new || (note->role != output_role && note->role != other_role))) {
            line->role = note->role;
            line->test = note->id ? note->id : line->test;
        }
        if (note->rule && !(line->rule && strstr(line->rule, note->rule)))
            line->rule = line->rule ? assembly_sentence(assembly, "%s %s", line->rule, note->rule) : note->rule;
    }
}

void explanation_finish(struct assembly *assembly)
{
    struct tg_report *report = assembly->reading->report;
    for (size_t number = 0; number < assembly->explanation->count; number++) {
        for (struct piece *piece = assembly->explanation->lines[number].first; piece; piece = piece->next) {
            piece->line.run = piece->run ? piece->run->number : 0;
            *(report->explanation ? &report->last_explained->next : &report->explanation) = &piece->line;
            report->last_explained = &piece->line;
        }
    }
}
