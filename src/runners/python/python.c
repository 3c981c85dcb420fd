/* What the interpreter and the shell round it print, whichever runner is at work. */
#include "base/memory.h"
#include "runners/runner.h"

#define CRASHES "Segmentation fault|Aborted|Bus error|Illegal instruction"
#define KILLS "Killed|Terminated|Hangup|Alarm clock"
/* A shell's bare word follows nothing but a runner's dots. */
#define AFTER_DOTS "(?<![^.FEsx])"
#define IN_SCRIPT "(?<!\\S)\\S++ line \\d++: ++\\d++ "

static const struct shape shapes[] = {
    {"python.traceback", SIGN_TRACEBACK, SHAPE_AFTER_OUTPUT,
     .pattern = "(?:\\+ Exception Group )?Traceback \\(most recent call last\\):$"},
    {"python.crash", SIGN_CRASH, SHAPE_AFTER_OUTPUT | SHAPE_FAILED,
     .pattern = "(?<why>(?:Fatal Python error|Windows fatal exception): .*+)"},
    {"python.thread", SIGN_NONE, .pattern = "Current thread 0x\\w++ .*\\(most recent call first\\):$"},
    {"python.hang", SIGN_CRASH, SHAPE_AFTER_OUTPUT | SHAPE_MAY_GO_ON, .pattern = "(?<why>Timeout \\([\\d:.]++\\)!)$"},
    {"python.timeout", SIGN_CRASH, SHAPE_AFTER_OUTPUT, .pattern = "(?<!\\+)\\+++ (?<why>Timeout) \\+++$"},
    {"python.interrupt", SIGN_CRASH, SHAPE_AFTER_OUTPUT, .pattern = AFTER_DOTS "(?<why>KeyboardInterrupt)$"},
    {"shell.crash", SIGN_CRASH, SHAPE_AFTER_OUTPUT | SHAPE_FAILED,
     .pattern = AFTER_DOTS "(?<why>" CRASHES ")(?: \\(core dumped\\))?$"},
    {"shell.kill", SIGN_CRASH, SHAPE_AFTER_OUTPUT, .pattern = AFTER_DOTS "(?<why>" KILLS ")$"},
    {"shell.crash-of-tests", SIGN_CRASH, SHAPE_FAILED,
     .pattern = IN_SCRIPT
     "(?<why>" CRASHES
     "|Killed) .*?(?:py\\.?test|unittest|nose|python\\S* .*(?:test_\\w*\\.py|tests?(?:\\.py)?(?!\\S))).*+"},
    {"shell.end-of-command", SIGN_CRASH, .pattern = IN_SCRIPT "(?<why>" CRASHES "|" KILLS ").*+"},
    {"shell.command", SIGN_OTHER_COMMAND, SHAPE_WEAK, .pattern = "^(?:\\+ |\\+\\+ |\\$ )\\S"},
    {"diff.hunk", SIGN_DIFF, .pattern = "@@ -\\d++(?:,(?<old>\\d++))? \\+\\d++(?:,(?<new>\\d++))? @@"},
    {"make.error", SIGN_OTHER_FAILURE, SHAPE_WEAK, .pattern = "^make(?:\\[\\d++\\])?: \\*\\*\\* "},
    {"pip.error", SIGN_OTHER_FAILURE, SHAPE_WEAK,
     .pattern = "^(?:error: metadata-generation-failed|ERROR: Failed to build |ERROR: Could not build wheels )"},
};

const struct grammar python_grammar = {"testglean", .shapes = {shapes, COUNT_OF(shapes)}};
