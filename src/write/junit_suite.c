#include "write/junit_suite.h"

#include "analysis/verdict.h"

struct junit_suite junit_suite_of(const struct tg_run *run, bool fills_unnamed)
{
    struct junit_suite suite = {.run = run};
    if (fills_unnamed) {
        run_unnamed_statuses(run, suite.unnamed);
        suite.placeholder_count = run->unnamed < MOST_UNNAMED ? run->unnamed : MOST_UNNAMED;
    }
    const bool has_red_placeholder = suite.unnamed[TG_FAILED] || suite.unnamed[TG_ERRORED] ||
                                     (suite.unnamed[TG_XPASSED] && status_is_red(run, TG_XPASSED));
    if (!run->failure && (!has_red_placeholder || suite.placeholder_count < run->unnamed))
        suite.hidden.message = run_hidden_failure(run);
    suite.case_count = run->test_count + suite.placeholder_count + (run->failure || suite.hidden.message);
    return suite;
}

/* The run's own groups, or else one for each status. */
static struct unnamed_tests present_group(const struct junit_suite *suite)
{
    if (suite->run->unnamed_group_count)
        return suite->run->unnamed_groups[suite->group];
    return (struct unnamed_tests){NULL, suite->unnamed[suite->group], (enum tg_status)suite->group};
}

static void make_placeholder(struct junit_suite *suite, struct made_up_case *made_up)
{
    static const struct test_extra reason = {.message = "counted by the runner, but not named in the log"};
    const size_t groups = suite->run->unnamed_group_count ? suite->run->unnamed_group_count : STATUS_COUNT;
    for (; suite->group + 1 < groups && suite->taken_of_group == present_group(suite).count; suite->group++)
        suite->taken_of_group = 0;
    suite->taken_of_group++;
    const struct unnamed_tests group = present_group(suite);
    made_up->test = (struct tg_test){.id = "",
                                     .classname = JUNIT_PLACEHOLDER_CLASSNAME,
                                     .name = group.file ? made_up->name : JUNIT_PLACEHOLDER_NAME,
                                     .file = group.file,
                                     .extra = &reason,
                                     .status = group.status};
    const struct span file =
        span_head_utf8(span_of(group.file), sizeof made_up->name - sizeof JUNIT_PLACEHOLDER_NAME " in ");
    if (group.file)
        snprintf(made_up->name, sizeof made_up->name, JUNIT_PLACEHOLDER_NAME " in %.*s", (int)file.length, file.start);
}

const struct tg_test *junit_suite_next_extra(struct junit_suite *suite, struct made_up_case *made_up)
{
    const struct tg_run *run = suite->run;
    const char *const name = run->state == TG_INCOMPLETE ? "incomplete run" : "failed run";
    if (suite->taken++ - run->test_count < suite->placeholder_count)
        make_placeholder(suite, made_up);
    else if (run->failure)
        return run->failure;
    else
        made_up->test = (struct tg_test){.id = name,
                                         .classname = JUNIT_RUN_CLASSNAME,
                                         .name = name,
                                         .extra = &suite->hidden,
                                         .duration = UNKNOWN_TIME,
                                         .line = run->line,
                                         .status = TG_ERRORED};
    return &made_up->test;
}
