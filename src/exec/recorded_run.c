#include "exec/recorded_run.h"

#include "assemble/names.h"
#include "base/memory.h"
#include "model/properties.h"
#include "os/timer.h"

#include <stdlib.h>
#include <time.h>

static void begin(struct recorded_run *recorded, const struct note *note, struct assembly *assembly)
{
    struct arena *arena = assembly->arena;
    recorded->phase = RECORDED_OPEN;
    recorded->process = (long)note_number(note, FIELD_PROCESS);
    recorded->command = arena_text(arena, note->fields[FIELD_COMMAND]);
    recorded->run = (struct tg_run){.source = assembly->source,
                                    .runner = runner_named(arena_text(arena, note->fields[FIELD_RUNNER])),
                                    .name = arena_text_or_null(arena, note->fields[FIELD_MODULE]),
                                    .env = arena_text_or_null(arena, note->fields[FIELD_ENV]),
                                    .directory = arena_text_or_null(arena, note->fields[FIELD_DIRECTORY]),
                                    .started = (double)time(NULL),
                                    .duration = UNKNOWN_TIME,
                                    .state = TG_INCOMPLETE,
                                    .is_retry = note_flag(note, FIELD_IS_RETRY)};
}

static void set_names(const struct tg_run *run, struct tg_test *test, const struct note *note,
                      struct assembly *assembly)
{
    const struct span id = note->fields[FIELD_ID];
    const struct span name = note->fields[FIELD_NAME];
    if (run->runner->id_style == ID_DOTTED) {
        const struct span owner = span_head(id, id.length > name.length ? id.length - name.length - 1 : 0);
        test_set_dotted_id(test, &(struct test_name){owner, name}, assembly->arena);
        test_set_classname(assembly, test, run->name, run->runner->name);
        return;
    }
    test_set_node_id(assembly, test, name.length ? name : id, run->runner->name);
    if (name.length) {
        test->id = arena_text(assembly->arena, id);
        test->file = arena_text(assembly->arena, span_head(id, span_find(id, 0, "::")));
    }
}

static struct running_test *add_running(struct recorded_run *recorded, size_t index, const struct assembly *assembly)
{
    struct running_test *running =
        memory_grow(recorded->running, recorded->running_count, &recorded->running_capacity, sizeof *running);
    if (!running)
        return NULL;
    recorded->running = running;
    running += recorded->running_count++;
    *running = (struct running_test){
        .index = index, .since = monotonic_time(), .details = {.limit = assembly->options->max_output}};
    return running;
}

static void start_test(struct recorded_run *recorded, const struct note *note, struct assembly *assembly)
{
    struct tg_run *run = &recorded->run;
    struct tg_test **tests =
        memory_grow(run->tests, run->test_count, &recorded->test_capacity, sizeof(struct tg_test *));
    run->tests = tests ? tests : run->tests;
    struct tg_test *test = tests ? assembly_new_test(assembly, 0) : NULL;
    struct running_test *running = test ? add_running(recorded, run->test_count, assembly) : NULL;
    if (!running)
        return;
    set_names(run, test, note, assembly);
    if (note->fields[FIELD_DESCRIPTION].length)
        test_edit(assembly->arena, test)->description = assembly_keep_line(assembly, note->fields[FIELD_DESCRIPTION]);
    if (!span_equal(note->fields[FIELD_FILE], span_of(recorded->latest_file)))
        recorded->latest_file = arena_text_or_null(assembly->arena, note->fields[FIELD_FILE]);
    running->file = test->file ? test->file : recorded->latest_file;
    tests[run->test_count++] = test;
}

static bool resume_test(struct recorded_run *recorded, const struct note *note, const struct assembly *assembly)
{
    size_t place = recorded->run.test_count;
    while (place && !span_is(note->fields[FIELD_ID], recorded->run.tests[place - 1]->id))
        place--;
    struct running_test *running = place ? add_running(recorded, place - 1, assembly) : NULL;
    if (running)
        clip_add(&running->details, span_of(recorded->run.tests[place - 1]->extra->details));
    return running;
}

/* The first result of the worst status gives the exception, the message and the place. */
static void add_result(struct running_test *running, struct tg_test *test, enum tg_status status,
                       const struct note *note, struct assembly *assembly)
{
    if (note->fields[FIELD_TEXT].length) {
        clip_add(&running->details, span_of(running->details.kept.length ? "\n\n" : ""));
        clip_add(&running->details, span_trim_end(note->fields[FIELD_TEXT]));
    }
    if (status_worse(test->status, status) == test->status)
        return;
    test->status = status;
    struct test_extra *extra = test_edit(assembly->arena, test);
    extra->exception = assembly_keep_line(assembly, note->fields[FIELD_EXCEPTION]);
    extra->message = assembly_keep_line(assembly, note->fields[FIELD_MESSAGE]);
    extra->file_line = note_number(note, FIELD_LINE);
    if (note->fields[FIELD_FILE].length)
        test->file = arena_text(assembly->arena, note->fields[FIELD_FILE]);
}

static double seconds_of(const struct note *note)
{
    struct span text = note->fields[FIELD_SECONDS];
    double seconds = 0;
    return span_take_decimal(&text, &seconds) ? seconds : UNKNOWN_TIME;
}

static void end_attempt(struct running_test *running, struct tg_test *test, const struct note *note,
                        struct assembly *assembly)
{
    test->duration = seconds_of(note);
    test->duration_source = test->duration < 0 ? DURATION_NONE : DURATION_RUNNER;
    if (running->details.kept.length)
        test_edit(assembly->arena, test)->details = arena_text(assembly->arena, clip_take(&running->details));
    if (running->output.length)
        test_edit(assembly->arena, test)->output = assembly_keep(assembly, buffer_span(&running->output));
    clip_free(&running->details);
    buffer_free(&running->output);
}

static void start_again(struct recorded_run *recorded, struct running_test *running, struct assembly *assembly)
{
    struct tg_test *attempt = recorded->run.tests[running->index];
    struct tg_test *test = assembly_new_test(assembly, 0);
    if (!test)
        return;
    test->id = attempt->id;
    test->classname = attempt->classname;
    test->name = attempt->name;
    test->file = attempt->file;
    test_edit(assembly->arena, test)->retry = running->latest_attempt ? attempt->extra->retry : attempt;
    test_edit(assembly->arena, attempt)->retry = NULL;
    if (running->latest_attempt)
        test_edit(assembly->arena, running->latest_attempt)->retry = attempt;
    running->latest_attempt = attempt;
    running->details = (struct clip){.limit = assembly->options->max_output};
    running->since = monotonic_time();
    recorded->run.tests[running->index] = test;
}

static void add_property(struct tg_test *test, const struct note *note, struct arena *arena)
{
    struct property **end = &test_edit(arena, test)->properties;
    while (*end)
        end = &(*end)->next;
    properties_add(end, note->fields[FIELD_KEY], note->fields[FIELD_VALUE], arena);
}

static bool add_to_test(struct recorded_run *recorded, const struct note *note, struct assembly *assembly)
{
    size_t place = recorded->running_count;
    while (place && !span_is(note->fields[FIELD_ID], recorded->run.tests[recorded->running[place - 1].index]->id))
        place--;
    if (!place)
        return false;
    struct running_test *running = &recorded->running[place - 1];
    struct tg_test *test = recorded->run.tests[running->index];
    enum tg_status status = TG_PASSED;
    if (note->kind == NOTE_RESULT) {
        if (!status_find(note->fields[FIELD_STATUS], &status))
            return false;
        recorded->red_results += status_is_bad(status);
        add_result(running, test, status, note, assembly);
    } else if (note->kind == NOTE_OUTPUT) {
        buffer_set(&running->output, assembly->options->capture == CAPTURE_NONE ? NO_SPAN : note->fields[FIELD_TEXT]);
    } else if (note->kind == NOTE_PROPERTY) {
        add_property(test, note, assembly->arena);
    } else if (note->kind == NOTE_AGAIN) {
        end_attempt(running, test, note, assembly);
        start_again(recorded, running, assembly);
    } else {
        end_attempt(running, test, note, assembly);
        *running = recorded->running[--recorded->running_count];
    }
    return true;
}

static void add_count(struct recorded_run *recorded, const struct note *note, struct arena *arena)
{
    struct tg_run *run = &recorded->run;
    struct declared_count *counts =
        memory_grow(run->declared, run->declared_count, &recorded->declared_capacity, sizeof *counts);
    if (!counts)
        return;
    run->declared = counts;
    counts[run->declared_count++] =
        (struct declared_count){arena_text(arena, note->fields[FIELD_KEY]), note_number(note, FIELD_VALUE)};
}

static void end_run(struct recorded_run *recorded, const struct note *note, struct assembly *assembly)
{
    struct tg_run *run = &recorded->run;
    const size_t declared = note_number(note, FIELD_RED_RESULTS);
    recorded->phase = RECORDED_ENDED;
    run->duration = seconds_of(note);
    run->declared_failure = note_flag(note, FIELD_HAS_FAILED);
    run->stopped_early = note_flag(note, FIELD_STOPPED_EARLY);
    run->state = declared == recorded->red_results ? TG_VERIFIED : TG_MISMATCH;
    if (run->state == TG_MISMATCH)
        run->note = assembly_sentence(assembly, "the runner counts %zu failures and errors (recorded %zu)", declared,
                                      recorded->red_results);
}

bool recorded_run_add(struct recorded_run *recorded, const struct note *note, struct assembly *assembly)
{
    if (recorded->phase != (note->kind == NOTE_RUN ? RECORDED_UNANNOUNCED : RECORDED_OPEN))
        return false;
    switch (note->kind) {
    case NOTE_RUN:
        begin(recorded, note, assembly);
        break;
    case NOTE_START:
        start_test(recorded, note, assembly);
        break;
    case NOTE_RESULT:
    case NOTE_OUTPUT:
    case NOTE_PROPERTY:
    case NOTE_AGAIN:
    case NOTE_STOP:
        return add_to_test(recorded, note, assembly);
    case NOTE_RESUME:
        return resume_test(recorded, note, assembly);
    case NOTE_FAILURE:
        recorded->failure = assembly_keep_line(assembly, note->fields[FIELD_MESSAGE]);
        break;
    case NOTE_DEATH:
        recorded->death.exception = assembly_keep_line(assembly, note->fields[FIELD_EXCEPTION]);
        recorded->death.message = assembly_keep_line(assembly, note->fields[FIELD_MESSAGE]);
        recorded->death.details = assembly_keep(assembly, note->fields[FIELD_TEXT]);
        recorded->death.is_wanted = note_flag(note, FIELD_IS_WANTED);
        break;
    case NOTE_COUNT:
        add_count(recorded, note, assembly->arena);
        break;
    case NOTE_END:
        end_run(recorded, note, assembly);
        break;
    }
    return true;
}

void recorded_run_free(struct recorded_run *recorded)
{
    for (size_t i = 0; i < recorded->running_count; i++) {
        clip_free(&recorded->running[i].details);
        buffer_free(&recorded->running[i].output);
    }
    free(recorded->running);
    free((void *)recorded->run.tests);
    free(recorded->run.declared);
}
