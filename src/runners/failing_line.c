#include "runners/failing_line.h"

#include "base/memory.h"

enum { LONGEST_CLOSING = 300 };

static const struct shape {
    const char *runner;
    const char *endings; /* the last byte is one of these */
    const char *needle;
    const char *pattern;
} shapes[] = {
    {"testr", ")", "FAILED (id=", "(?:^|(?<= ))(?<closing>FAILED \\(id=\\d.*\\))$"},
    {"green", ")", "FAILED (",
     "(?:^|(?<= ))(?<closing>FAILED \\((?:\\w++=\\d++, )*?passes=\\d++(?:, \\w++=\\d++)*+\\))$"},
    {"trial", ")", "FAILED (", "(?:^|(?<= ))(?<closing>FAILED \\((?:\\w++=\\d++, )++successes=\\d++\\))$"},
    {"unittest", ")", "FAILED (",
     "(?:^|(?<= ))(?<closing>FAILED \\((?:[A-Za-z_ ]++=\\d++(?: \\([+-]\\d++\\))?(?:, )?)++\\))$"},
    /* After "Failed: " it is the end of our own summary. */
    {"pytest", "=s)", " in ",
     "(?:^|(?<= ))(?<!Failed: |, )(?<closing>(?:\\d++ [a-z ]++, )*?[1-9]\\d*+ (?:failed|errors?)(?:, \\d++ [A-Za-z "
     "-]+?)*? in "
     "\\d++\\.\\d++(?:s| seconds)(?: \\([\\d:]++\\))?)(?: =++)?$"},
    {"sympy", "!", "DO *NOT*", "(?:^|(?<= ))(?<closing>DO \\*NOT\\* COMMIT!)$"},
    {"stestr", ":", "- output below", "(?:^|(?<= ))(?<closing>Failed \\d++ tests - output below):$"},
    {"doctest", ".", "***Test Failed", "(?:^|(?<= ))(?<closing>\\*\\*\\*Test Failed\\*\\*\\* \\d++ failure.*)\\.$"},
    {"zope.testrunner", ".", " failures",
     "(?:^|(?<= ))(?<closing>(?:Ran \\d++ tests with|Total: \\d++ tests,) (?!0 failures(?:,| and) 0 )\\d++ "
     "failures(?:,| and) "
     "\\d++ errors.* seconds)\\.$"},
    {"behave", "d", "passed, ",
     "(?:^|(?<= ))(?<closing>\\d++ scenarios? passed, (?!0 failed, \\d++ skipped)\\d++ failed(?:, \\d++ \\w++)++)$"},
    {"ward", "-\x80", "FAILED in ",
     "(?:-|\xe2\x94\x80) (?<closing>FAILED in \\d++\\.\\d\\d seconds) (?:-|\xe2\x94\x80)++$"},
};

/* This meets every line of a log, so the last two bytes rule out most. */
static bool may_be_closing(struct span text)
{
    const char before = span_at(text, text.length - 2);
    switch (span_last(text)) {
    case ')':
        return is_digit(before) || before == ')';
    case 's':
        return is_digit(before) || span_ends(text, " seconds");
    case '.':
        return span_ends(text, " seconds.") || span_contains(text, "***Test Failed");
    case 'd':
        return span_ends(text, " skipped") || span_ends(text, " untested") || span_ends(text, " failed");
    case '=':
    case '!':
    case '-':
    case '\x80':
        return true;
    default:
        return span_ends(text, " below:");
    }
}

const char *failing_line_find(struct patterns *patterns, struct span text, struct span *closing)
{
    text = span_trim_end(text);
    if (!may_be_closing(text))
        return NULL;
    const struct span last = span_from(text, text.length - 1);
    const struct span tail = span_from(text, text.length > LONGEST_CLOSING ? text.length - LONGEST_CLOSING : 0);
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const struct pattern *match =
            span_starts_among(last, shapes[i].endings) && span_contains(tail, shapes[i].needle)
                ? patterns_match(patterns, shapes[i].pattern, tail)
                : NULL;
        if (match) {
            *closing = pattern_group(match, "closing");
            return shapes[i].runner;
        }
    }
    return NULL;
}
