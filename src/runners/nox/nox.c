/* nox, with or without --add-timestamp. */
#include "base/memory.h"
#include "runners/not_found.h"
#include "runners/runner.h"

#define NOX "nox > (?:\\[\\d{4}-[\\d :,-]++\\] )?"

static const struct shape shapes[] = {
    {"nox.session", SIGN_COMMAND, .pattern = NOX "Running session (?<env>.++)"},
    {"nox.exit", SIGN_COMMAND_FAILED, .pattern = NOX "(?<why>Command .* failed with exit code -?\\d++).*+"},
    {"nox.passed", SIGN_ENV_PASSED, .pattern = NOX "Session (?<env>.+?) was successful.*+"},
    {"nox.skipped", SIGN_ENV_SKIPPED, .pattern = NOX "Session (?<env>.+?) skipped.*+"},
    {"nox.failed", SIGN_ENV_FAILED,
     .pattern = NOX "Session (?<env>.+?) (?:failed|aborted|interrupted|(?=raised exception))(?:\\.|:? ?(?<why>.*+))$"},
    {"nox.not-installed", SIGN_NO_START, SHAPE_STANDS_ALONE, .pattern = NO_MODULE("nox")},
    {"nox.not-found", SIGN_NO_START, SHAPE_STANDS_ALONE, .pattern = NO_COMMAND("nox")},
};

const struct grammar nox_grammar = {"nox", .shapes = {shapes, COUNT_OF(shapes)}};
