#include "model/report.h"

#include "base/memory.h"

#include <stdlib.h>

struct tg_run *run_new(struct arena *arena, const struct runner *runner, const char *source, size_t line)
{
    struct tg_run *run = arena_new(arena, 1, sizeof *run);
    if (run)
        *run = (struct tg_run){.source = source,
                               .line = line,
                               .started = UNKNOWN_TIME,
                               .duration = UNKNOWN_TIME,
                               .runner = runner,
                               .state = TG_UNVERIFIED};
    return run;
}

static const struct test_extra no_extra;

struct tg_test *test_new(struct arena *arena, size_t line)
{
    struct tg_test *test = arena_new(arena, 1, sizeof *test);
    if (test)
        *test = (struct tg_test){
            .id = "", .classname = "", .name = "", .extra = &no_extra, .duration = UNKNOWN_TIME, .line = line};
    return test;
}

struct test_extra *test_edit(struct arena *arena, struct tg_test *test)
{
    static _Thread_local struct test_extra lost;
    union {
        const struct test_extra *shared;
        struct test_extra *own;
    } extra = {test->extra};
    if (extra.shared == &no_extra)
        extra.own = arena_new(arena, 1, sizeof *extra.own);
    if (!extra.own) {
        lost = no_extra;
        return &lost;
    }
    test->extra = extra.own;
    return extra.own;
}

struct tg_test *run_add_failure(struct arena *arena, struct tg_run *run, const char *name, const char *note)
{
    struct tg_test *failure = test_new(arena, run->line);
    run->note = note;
    run->declared_failure = true;
    run->failure = failure;
    if (failure) {
        failure->id = failure->name = name;
        failure->classname = "testglean";
        failure->status = TG_ERRORED;
        test_edit(arena, failure)->message = note;
    }
    return failure;
}

struct empty_log *report_add_empty_log(struct tg_report *report, const char *source)
{
    struct empty_log *log = arena_new(&report->arena, 1, sizeof *log);
    if (!log)
        return NULL;
    *log = (struct empty_log){.source = arena_text(&report->arena, span_of(source)), .position = report->runs.count};
    *(report->empty_logs ? &report->last_empty_log->next : &report->empty_logs) = log;
    report->last_empty_log = log;
    return log;
}

void report_add_env_result(struct tg_report *report, struct span env, enum env_outcome outcome)
{
    struct env_result *result = arena_new(&report->arena, 1, sizeof *result);
    if (!result)
        return;
    *result = (struct env_result){arena_text(&report->arena, env), outcome, NULL};
    *(report->env_results ? &report->last_env_result->next : &report->env_results) = result;
    report->last_env_result = result;
}

void run_list_add(struct run_list *list, struct tg_run *run)
{
    struct tg_run **items = memory_grow(list->items, list->count, &list->capacity, sizeof(struct tg_run *));
    if (!items)
        return;
    list->items = items;
    list->items[list->count++] = run;
}

void run_list_move(struct run_list *list, struct run_list *other)
{
    for (size_t i = 0; i < other->count; i++)
        run_list_add(list, other->items[i]);
    other->count = 0;
}

void run_list_free(struct run_list *list)
{
    free(list->items);
    *list = (struct run_list){0};
}

const char *status_name(enum tg_status status)
{
    static const char *const names[STATUS_COUNT] = {"passed", "failed", "error", "skipped", "xfailed", "xpassed"};
    return names[status];
}

const char *state_name(enum tg_state state)
{
    static const char *const names[STATE_COUNT] = {"verified", "mismatch", "incomplete", "unverified"};
    return names[state];
}

bool status_find(struct span name, enum tg_status *status)
{
    for (int i = 0; i < STATUS_COUNT; i++) {
        if (span_is(name, status_name((enum tg_status)i))) {
            *status = (enum tg_status)i;
            return true;
        }
    }
    return false;
}

enum tg_status status_worse(enum tg_status a, enum tg_status b)
{
    static const int weight[STATUS_COUNT] = {
        [TG_PASSED] = 0, [TG_SKIPPED] = 1, [TG_XFAILED] = 2, [TG_XPASSED] = 3, [TG_ERRORED] = 4, [TG_FAILED] = 5};
    return weight[b] > weight[a] ? b : a;
}

bool status_is_red(const struct tg_run *run, enum tg_status status)
{
    if (run->is_ignored)
        return false;
    if (status == TG_XPASSED)
        return run->runner->xpass_fails && (run->state != TG_VERIFIED || run->declared_failure || !run->declared);
    return status_is_bad(status);
}

bool test_is_flaky(const struct tg_test *test)
{
    if (test->status != TG_PASSED)
        return false;
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry)
        if (status_is_bad(attempt->status))
            return true;
    return false;
}

size_t test_retry_count(const struct tg_test *test)
{
    size_t count = 0;
    for (const struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry)
        count++;
    return count;
}

tg_report *tg_report_new(void)
{
    return memory_new(1, sizeof(tg_report));
}

enum tg_error tg_report_merge(tg_report *report, tg_report *other)
{
    const size_t failures = memory_failures();
    const size_t earlier_runs = report->runs.count;
    bool has_failure = false;
    for (const struct empty_log *log = other->empty_logs; log; log = log->next) {
        struct empty_log *copy = report_add_empty_log(report, log->source);
        if (copy) {
            copy->position = earlier_runs + log->position;
            copy->failure = log->failure;
            copy->stored_in = log->stored_in;
            copy->properties = log->properties;
            has_failure |= log->failure || log->stored_in;
        }
    }
    for (const struct env_result *result = other->env_results; result; result = result->next)
        report_add_env_result(report, span_of(result->env), result->outcome);
    if (other->explanation) {
        *(report->explanation ? &report->last_explained->next : &report->explanation) = other->explanation;
        report->last_explained = other->last_explained;
    }
    if (other->runs.count || other->explanation || has_failure)
        arena_adopt(&report->arena, &other->arena);
    run_list_move(&report->runs, &other->runs);
    tg_report_free(other);
    return memory_failures() == failures ? TG_OK : TG_ERROR_MEMORY;
}

void tg_report_free(tg_report *report)
{
    if (!report)
        return;
    run_list_free(&report->runs);
    arena_free(&report->arena);
    free(report);
}
