#include "write/junit_suite.h"

#include "base/memory.h"
#include "model/options.h"
#include "model/totals.h"

/* A closing line can claim any number; no run has more tests than an input may hold. */
enum { MOST_PLACEHOLDERS = 10000000 };

static size_t declared(const struct tg_run *run, enum tg_status status)
{
    static const char *const words[STATUS_COUNT][2] = {[TG_FAILED] = {"failed", "failures"},
                                                       [TG_ERRORED] = {"error", "errors"},
                                                       [TG_SKIPPED] = {"skipped", "SKIP"},
                                                       [TG_XFAILED] = {"xfailed", "expected failures"},
                                                       [TG_XPASSED] = {"xpassed", "unexpected successes"}};
    for (size_t i = 0; i < run->declared_count; i++)
        for (size_t w = 0; w < COUNT_OF(words[status]); w++)
            if (words[status][w] && strcmp(run->declared[i].word, words[status][w]) == 0)
                return run->declared[i].count;
    return 0;
}

static void plan_placeholders(struct junit_suite *suite)
{
    const struct tg_run *run = suite->run;
    size_t named[STATUS_COUNT] = {0};
    for (size_t i = 0; i < run->test_count; i++)
        named[run->tests[i]->status]++;

    size_t left = run->unnamed < MOST_PLACEHOLDERS ? run->unnamed : MOST_PLACEHOLDERS;
    suite->case_count += left;
    for (enum tg_status status = TG_FAILED; status <= TG_XPASSED; status++) {
        /* A runner names all its failures or none; a larger count than the names means subtests. */
        if (status_is_bad(status) && named[TG_FAILED] + named[TG_ERRORED])
            continue;
        const size_t count = declared(run, status);
        const size_t missing = count > named[status] ? count - named[status] : 0;
        suite->placeholders[status] = missing < left ? missing : left;
        left -= suite->placeholders[status];
    }
    suite->placeholders[TG_PASSED] = left;
}

struct junit_suite junit_suite_of(const struct tg_run *run, const tg_options *options)
{
    struct junit_suite suite = {.run = run, .case_count = run->test_count};
    /* Unnamed tests cannot be selected, so a selection leaves them out. */
    if (options->fill_unnamed && !options->statuses && !options->match && !options->slowest)
        plan_placeholders(&suite);
    const bool has_red_placeholder = suite.placeholders[TG_FAILED] || suite.placeholders[TG_ERRORED] ||
                                     (suite.placeholders[TG_XPASSED] && run->runner->xpass_fails);
    if (!has_red_placeholder)
        suite.hidden.message = run_hidden_failure(run);
    suite.case_count += suite.hidden.message != NULL;
    return suite;
}

const struct tg_test *junit_suite_case(const struct junit_suite *suite, size_t index, struct tg_test *made_up)
{
    static const struct test_extra placeholder = {.message = "counted by the runner, but not named in the log"};
    if (index < suite->run->test_count)
        return suite->run->tests[index];
    index -= suite->run->test_count;
    for (enum tg_status status = TG_PASSED; status <= TG_XPASSED; status++) {
        if (index < suite->placeholders[status]) {
            *made_up = (struct tg_test){.classname = JUNIT_PLACEHOLDER_CLASSNAME,
                                        .name = "placeholder for an unnamed test",
                                        .extra = &placeholder,
                                        .status = status};
            return made_up;
        }
        index -= suite->placeholders[status];
    }
    *made_up = (struct tg_test){.classname = JUNIT_RUN_CLASSNAME,
                                .name = suite->run->state == TG_INCOMPLETE ? "incomplete run" : "failed run",
                                .extra = &suite->hidden,
                                .status = TG_ERRORED};
    return made_up;
}
