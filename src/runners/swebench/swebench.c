/* SWE-bench's harness, which adds to a log how the test command ended. */
#include "base/memory.h"
#include "runners/runner.h"

static const struct shape shapes[] = {
    {"swebench.exit", SIGN_COMMAND_FAILED, .pattern = "^>>>>> (?<why>Test Exit Code: -?[1-9]\\d*+)$"},
    {"swebench.timeout", SIGN_TIMED_OUT,
     .pattern = "^(?<why>Timeout error: \\d++ seconds exceeded|>>>>> Tests Timed Out).*+"},
};

const struct grammar swebench_grammar = {"swebench", .shapes = {shapes, COUNT_OF(shapes)}};
