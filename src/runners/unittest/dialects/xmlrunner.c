/* xmlrunner, and the harnesses built on it. Each result ends in a duration, and only a test's last is printed. */
#include "runners/unittest/dialects/dialects.h"

/* "skip" or "skip: why", and before version 2 "OK". Only a duration makes a skip safe to look for after other text. */
bool xmlrunner_read_result(struct span text, struct result *result)
{
    const bool has_duration = result->duration >= 0;
    if (has_duration && span_is(text, "OK")) {
        result->status = TG_PASSED;
        return true;
    }
    const size_t at = has_duration ? span_find(text, 0, "skip") : 0;
    struct span rest = span_from(text, at);
    if (span_skip(&rest, "skip") && (!rest.length || span_is(rest, ":") || span_starts(rest, ": "))) {
        result->before = span_head(text, at);
        result->reason = span_trim_start(span_from(rest, 1));
        return true;
    }
    if (!has_duration || !span_chop(&text, "skip"))
        return false;
    result->before = text;
    return true;
}

bool xmlrunner_names_no_test(struct span heading)
{
    return span_starts(heading, "<xmlrunner.");
}
