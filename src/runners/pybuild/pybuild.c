/* Debian's pybuild, which runs the tests once for each interpreter. */
#include "base/memory.h"
#include "runners/runner.h"

#define PYTHON "(?:\\S*/)?(?<env>(?:python|pypy)[\\w.-]*+) "

/* Building and installing are announced in the same way, but not from within the build folder. */
static const struct shape shapes[] = {
    {"pybuild.command", SIGN_COMMAND,
     .pattern = "I: pybuild \\w++:\\d++: cd .*?/\\.pybuild/.*?; (?:.*? )??" PYTHON ".*+"},
    {"pybuild.custom-command", SIGN_COMMAND,
     .pattern = "I: pybuild \\w++:\\d++: (?:.*? )??" PYTHON
                "(?!-m (?:build|installer)|setup\\.py (?!test)).*?(?:test|nose|trial).*+"},
    {"pybuild.failed", SIGN_COMMAND_FAILED,
     .pattern = "E: pybuild \\w++:\\d++: test: (?<why>plugin \\w++ failed with: .*+)"},
};

const struct grammar pybuild_grammar = {"pybuild", .shapes = {shapes, COUNT_OF(shapes)}};
