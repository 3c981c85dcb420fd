#include "assemble/attempts.h"

static void add_attempt(struct arena *arena, struct execution *execution, struct tg_test *attempt)
{
    struct execution_extra *extra = execution_edit(arena, execution);
    test_edit(arena, extra->last_attempt ? extra->last_attempt : execution->test)->retry = attempt;
    extra->last_attempt = attempt;
}

void attempts_start_next(struct open_run *run, struct execution *execution, size_t line)
{
    struct arena *arena = run->assembly->arena;
    struct tg_test *attempt = assembly_new_test(run->assembly, line);
    if (!attempt)
        return;
    struct tg_test *test = execution->test;
    *attempt =
        (struct tg_test){test->id, test->classname, test->name,           test->file, attempt->extra, test->duration,
                         line,     TG_FAILED,       test->duration_source};
    test_edit(arena, attempt)->output = test->extra->output;
    add_attempt(arena, execution, attempt);
    run->retries++;
    test_edit(arena, test)->output = NULL;
    test->duration = UNKNOWN_TIME;
    test->duration_source = DURATION_NONE;
}

void attempts_join(struct open_run *run)
{
    struct arena *arena = run->assembly->arena;
    for (size_t i = 0; i + 1 < run->execution_count; i++) {
        struct execution *earlier = &run->executions[i];
        if (!execution_extra(earlier)->is_retried || strcmp(earlier->test->id, earlier[1].test->id) != 0)
            continue;
        test_edit(arena, earlier[1].test)->retry = earlier->test->extra->retry;
        execution_edit(arena, &earlier[1])->last_attempt = execution_extra(earlier)->last_attempt;
        test_edit(arena, earlier->test)->retry = NULL;
        add_attempt(arena, &earlier[1], earlier->test);
        earlier->kind = EXECUTION_DROPPED;
    }
}
