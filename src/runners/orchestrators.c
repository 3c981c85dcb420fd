#include "runners/orchestrators.h"

#include "base/memory.h"

enum { LONGEST_ENV = 100 };

#define TOX_ENV "(?<env>[A-Za-z0-9_][\\w.+-]*+)"

/* A row without the group `env` is about the present environment. The group `why` says what went wrong. The first
 * row that matches wins. */
static const struct row {
    const char *orchestrator;
    const char *rule;
    enum event_kind kind;
    enum tg_status status;
    const char *pattern;
} rows[] = {
    {"tox", RULE("tox4.command"), EVENT_ENV_START, TG_PASSED,
     "^" TOX_ENV ": (?:\\d++ [A-Z] )?(?:commands(?:_pre|_post)?\\[\\d++\\]|install_\\w++|uv-sync|venv)> "},
    {"tox", RULE("tox4.exit"), EVENT_ENV_NOTE, TG_FAILED,
     "^" TOX_ENV ": (?:\\d++ [A-Z] )?(?<why>exit -?[1-9]\\d*+ \\([\\d.]++ seconds\\) .*?> .*?)(?: pid=\\d++.*+)?$"},
    {"tox", RULE("tox4.passed"), EVENT_ENV_END, TG_PASSED,
     "^ *+" TOX_ENV ": (?:OK|SKIP|IGNORED FAIL(?: code -?\\d++)?) (?:\\S{1,4} in [\\d.]++ |\\([\\d.]++[= ])"},
    {"tox", RULE("tox4.failed"), EVENT_ENV_END, TG_FAILED,
     "^ *+" TOX_ENV ": FAIL (?:\\S{1,4} in [\\d.]++ |(?<why>code -?\\d++) \\([\\d.]++[= ])"},

    {"tox", RULE("tox3.command"), EVENT_ENV_START, TG_PASSED,
     "^" TOX_ENV " (?:(?:re)?create: (?:/|[A-Z]:)\\S*?tox|installdeps: |(?:run-test|runtests)(?:-pre)?: "
     "(?:commands\\[|PYTHONHASHSEED))"},
    {"tox", RULE("tox3.exit"), EVENT_ENV_NOTE, TG_FAILED, "^ERROR: (?<why>InvocationError.*+)"},
    {"tox", RULE("tox3.passed"), EVENT_ENV_END, TG_PASSED,
     "^ *+" TOX_ENV ": (?:commands succeeded|ignored failed command|skipped tests) *+$"},
    {"tox", RULE("tox3.failed"), EVENT_ENV_END, TG_FAILED,
     "^ERROR: {2,3}" TOX_ENV ": (?<why>commands failed|parallel child exit code.*+|InterpreterNotFound: .*+|"
     "InvocationError.*+|could not install deps.*+|keyboardinterrupt)"},

    {"nox", RULE("nox.session"), EVENT_ENV_START, TG_PASSED, "^nox > Running session (?<env>.*\\S)"},
    {"nox", RULE("nox.exit"), EVENT_ENV_NOTE, TG_FAILED, "^nox > (?<why>Command .* failed with exit code -?\\d++)"},
    {"nox", RULE("nox.passed"), EVENT_ENV_END, TG_PASSED, "^nox > Session (?<env>.+?) (?:was successful|skipped)"},
    {"nox", RULE("nox.failed"), EVENT_ENV_END, TG_FAILED,
     "^nox > Session (?<env>.+?) (?:failed|aborted|interrupted|(?=raised exception))(?:\\.|:? ?(?<why>.*+))$"},

    /* Building and installing are announced in the same way, but not from within the build folder. */
    {"pybuild", RULE("pybuild.command"), EVENT_ENV_START, TG_PASSED,
     "^I: pybuild \\w++:\\d++: (?:cd .*?/\\.pybuild/.*?; (?:\\S*/)?|(?=\\S++ setup\\.py "
     "test))(?<env>(?:python|pypy)[\\w.-]*+) "},
    {"pybuild", RULE("pybuild.failed"), EVENT_ENV_END, TG_FAILED,
     "^E: pybuild \\w++:\\d++: test: (?<why>plugin \\w++ failed with: .*+)"},
};

/* Each row's first word is short, and one of these follows it. */
static bool may_match(struct span text)
{
    text = span_trim_start(text);
    size_t word = 0;
    while (word < LONGEST_ENV && (is_word(span_at(text, word)) || span_starts_among(span_from(text, word), ".+-")))
        word++;
    const struct span name = span_head(text, word);
    struct span rest = span_from(text, word);
    if (span_skip(&rest, ": "))
        return span_is(name, "ERROR") || span_starts_among(rest, "ciuveOSIFps0123456789");
    return (span_is(name, "nox") && span_starts(rest, " > ")) ||
           (span_skip(&rest, " ") && span_starts_among(rest, "cri") && span_contains(span_head(rest, 16), ": "));
}

bool orchestrator_read(struct patterns *patterns, struct span text, struct event *event)
{
    if (!may_match(text))
        return false;
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct pattern *match = patterns_match(patterns, rows[i].pattern, span_trim_end(text));
        if (match) {
            *event = (struct event){rows[i].kind,
                                    CONFIDENCE_ALONE,
                                    rows[i].status,
                                    .rule = rows[i].rule,
                                    .test.owner = span_of(rows[i].orchestrator),
                                    .text = pattern_group(match, "env"),
                                    .output = pattern_group(match, "why")};
            return true;
        }
    }
    return false;
}
