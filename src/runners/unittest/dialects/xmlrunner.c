/* xmlrunner, and the harnesses built on it. Each result ends in a duration, and only a test's last is printed. */
#include "runners/unittest/dialects.h"

/* "skip" or "skip: why", and before version 2 "OK". Only a duration makes a skip safe to look for after other text. */
static bool read_result(struct span text, struct result *result)
{
    if (result->has_duration && span_is(text, "OK")) {
        result->status = TG_PASSED;
        result->rule = RULE("xmlrunner.old-pass");
        return true;
    }
    const size_t at = result->has_duration ? span_find(text, 0, "skip") : 0;
    struct span rest = span_from(text, at);
    if (span_skip(&rest, "skip") && (!rest.length || span_is(rest, ":") || span_starts(rest, ": "))) {
        result->before = span_head(text, at);
        result->reason = span_trim_start(span_from(rest, 1));
    } else if (result->has_duration && span_chop(&text, "skip")) {
        result->before = text;
    } else {
        return false;
    }
    result->rule = RULE("xmlrunner.skip");
    return true;
}

/* It lists an unexpected success as the address of an object. */
static const char *heading_names_no_test(struct span name)
{
    return span_starts(name, "<xmlrunner.") ? RULE("xmlrunner.unexpected-success") : NULL;
}

const struct dialect xmlrunner_dialect = {.read_result = read_result, .heading_names_no_test = heading_names_no_test};
