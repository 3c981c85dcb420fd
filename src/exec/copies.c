#include "exec/copies.h"

static struct tg_test *copy_attempt(const struct tg_test *test, struct arena *arena)
{
    struct tg_test *copy = test_new(arena, 0);
    if (!copy)
        return NULL;
    const struct test_extra *const none = copy->extra;
    *copy = *test;
    copy->extra = none;
    if (test->extra != none)
        *test_edit(arena, copy) = *test->extra;
    return copy;
}

struct tg_test *copy_test(const struct tg_test *test, struct arena *arena)
{
    struct tg_test *const first = copy_attempt(test, arena);
    for (struct tg_test *copy = first; copy && copy->extra->retry; copy = copy->extra->retry)
        test_edit(arena, copy)->retry = copy_attempt(copy->extra->retry, arena);
    return first;
}

static bool is_counted(const struct tg_test *test, bool counts_passes)
{
    return counts_passes && test->status == TG_PASSED && !test->extra->retry;
}

struct tg_run *copy_run(const struct tg_run *run, bool counts_passes, struct arena *arena)
{
    counts_passes &= !run->unnamed;
    size_t passes = 0;
    for (size_t t = 0; counts_passes && t < run->test_count; t++)
        passes += is_counted(run->tests[t], true);
    struct tg_run *copy = arena_new(arena, 1, sizeof *copy);
    struct tg_test **tests = arena_new(arena, run->test_count - passes + 1, sizeof(struct tg_test *));
    struct unnamed_tests *groups = arena_new(arena, run->unnamed_group_count + 1, sizeof *groups);
    struct declared_count *declared = arena_new(arena, run->declared_count + 1, sizeof *declared);
    if (!copy || !tests || !groups || !declared)
        return NULL;
    *copy = *run;
    copy->tests = tests;
    copy->unnamed_groups = groups;
    copy->declared = run->declared ? declared : NULL;
    copy->failure = run->failure ? copy_test(run->failure, arena) : NULL;
    for (size_t i = 0; i < run->unnamed_group_count; i++)
        groups[i] = run->unnamed_groups[i];
    for (size_t i = 0; run->declared && i < run->declared_count; i++)
        declared[i] = run->declared[i];
    if (passes)
        groups[copy->unnamed_group_count++] = (struct unnamed_tests){NULL, passes, TG_PASSED};
    copy->unnamed += passes;
    copy->test_count = 0;
    for (size_t t = 0; t < run->test_count; t++)
        if (!is_counted(run->tests[t], counts_passes) && !(tests[copy->test_count++] = copy_test(run->tests[t], arena)))
            return NULL;
    return copy;
}
