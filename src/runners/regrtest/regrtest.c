/* CPython's regrtest: it names each module before unittest runs it, and can fail for what no run reports, such as a
 * module that cannot be imported. */
#include "base/memory.h"
#include "runners/runner.h"

#define CLOCK "(?:\\d++:\\d\\d:\\d\\d (?:load avg: [\\d.]++ )?(?:mem: [^\\[]++)?)"

static const struct shape shapes[] = {
    {"regrtest.module", SIGN_RUN_NAME,
     .pattern = "^[0123456789]++:\\d\\d:\\d\\d (?:load avg: [\\d.]++ )?(?:mem: [^\\[]++)?\\[[ \\d/]++\\] "
                "(?<name>[\\w.]++).*+"},
    {"regrtest.rerun", SIGN_RUN_NAME,
     .pattern = "^" CLOCK "?(?<retry>Re-running )(?:test )?'?(?<name>[\\w.]++)'? in verbose mode.*+"},
    {"regrtest.passed", SIGN_ENV_PASSED, SHAPE_IN_RUN,
     .pattern = "^(?:Result|Tests result): (?:FAILURE then )?SUCCESS$"},
    {"regrtest.failed", SIGN_ENV_FAILED, SHAPE_IN_RUN,
     .pattern = "^(?:Result|Tests result): (?<why>FAILURE(?: then FAILURE)?)$"},
};

const struct grammar regrtest_grammar = {"regrtest", .shapes = {shapes, COUNT_OF(shapes)}};
