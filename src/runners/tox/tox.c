/* tox 3 and 4. */
#include "base/memory.h"
#include "runners/not_found.h"
#include "runners/runner.h"

#define ENV "(?<![\\w.+-])(?<env>\\w[\\w.+-]*+)"
/* With -vv, the milliseconds and a level follow. */
#define ENV_SAYS ENV ": (?:\\d++ [A-Z] )?"
#define SECONDS "(?:\\S{1,4} in [\\d.]++ |\\([\\d.]++[= ])"

static const struct shape shapes[] = {
    {"tox.command", SIGN_COMMAND,
     .pattern = ENV_SAYS "(?:commands(?:_pre|_post)?\\[\\d++\\]> |install_\\w++> |uv-sync> |venv> ).*+"},
    {"tox.exit", SIGN_COMMAND_FAILED,
     .pattern = ENV_SAYS "(?<why>exit -?[1-9]\\d*+ \\([\\d.]++ seconds\\) .*?> .*?)(?: pid=\\d++.*+)?$"},
    {"tox.ignored", SIGN_COMMAND_IGNORED, .pattern = ENV_SAYS "command failed but is marked ignore outcome.*+"},
    {"tox.retry", SIGN_COMMAND_AGAIN, .pattern = ENV_SAYS "command failed \\(attempt \\d++ of \\d++\\), retrying.*+"},
    {"tox.env-passed", SIGN_ENV_PASSED, .pattern = " *+" ENV ": OK " SECONDS ".*+"},
    {"tox.env-skipped", SIGN_ENV_SKIPPED, .pattern = " *+" ENV ": SKIP " SECONDS ".*+"},
    {"tox.env-ignored", SIGN_ENV_IGNORED, .pattern = " *+" ENV ": IGNORED FAIL(?: code -?\\d++)? " SECONDS ".*+"},
    {"tox.env-failed", SIGN_ENV_FAILED, .pattern = " *+" ENV ": FAIL (?:(?<why>code -?\\d++) )?" SECONDS ".*+"},

    {"tox3.command", SIGN_COMMAND,
     .pattern = ENV " (?:create: (?:/|[A-Z]:)\\S*?tox|recreate: (?:/|[A-Z]:)\\S*?tox|installdeps: |"
                    "(?:run-test|runtests)(?:-pre)?: (?:commands\\[\\d++\\](?<ignored> \\| -)?|PYTHONHASHSEED)).*+"},
    {"tox3.exit", SIGN_COMMAND_FAILED, .pattern = "ERROR: (?<why>InvocationError.*+)"},
    {"tox3.env-passed", SIGN_ENV_PASSED, .pattern = " *+" ENV ": commands succeeded$"},
    {"tox3.env-skipped", SIGN_ENV_SKIPPED,
     .pattern = "(?:SKIPPED:)? *+(?!SKIPPED: |ERROR: )" ENV
                ": (?:skipped tests$|InterpreterNotFound: .*+|platform mismatch.*+)"},
    {"tox3.env-ignored", SIGN_ENV_IGNORED, .pattern = " *+" ENV ": ignored failed command$"},
    {"tox3.env-failed", SIGN_ENV_FAILED,
     .pattern = "ERROR:  ++" ENV ": (?<why>commands failed|parallel child exit code.*+|"
                "InterpreterNotFound: .*+|InvocationError.*+|could not install deps.*+|keyboardinterrupt)"},
    {"tox.not-installed", SIGN_NO_START, SHAPE_STANDS_ALONE, .pattern = NO_MODULE("tox")},
    {"tox.not-found", SIGN_NO_START, SHAPE_STANDS_ALONE, .pattern = NO_COMMAND("tox")},
};

const struct grammar tox_grammar = {"tox", .shapes = {shapes, COUNT_OF(shapes)}};
