/* nose and nose2. */
#include "runners/unittest/dialects/dialects.h"

/* nose's "SKIP: why", nose2's "skipped why", and the "KNOWNFAIL" of NumPy's plugin. */
bool nose_read_result(struct span text, struct result *result)
{
    if (span_starts(text, "KNOWNFAIL")) {
        result->status = TG_XFAILED;
        return true;
    }
    if ((!span_skip(&text, "SKIP") && !span_skip(&text, "skipped")) ||
        (text.length && !span_is(text, ":") && !span_starts(text, ": ") && !span_starts(text, " ")))
        return false;
    result->reason = span_trim_start(span_from(text, 1));
    return true;
}

bool nose_correct_name(struct name *name)
{
    struct span module = name->test.name;
    /* nose2 wraps a function in a class: "m.transplant_class.<locals>.C (test_a)". */
    if (span_chop(&module, ".transplant_class.<locals>.C")) {
        name->before = span_head(module, span_find_last_byte(module, ' ') + 1);
        name->test = (struct test_name){span_from(module, name->before.length), name->test.owner};
        name->is_function = true;
    }
    name->is_fixture |= span_starts(module, "test suite for <") || span_is(module, "_ErrorHolder");
    return name->is_function || name->is_fixture;
}

bool nose_is_in_test(struct span text, struct span name)
{
    return (span_contains(name, " ") || span_contains(name, "(") || span_contains(text, "self.test(*self.arg)")) &&
           (span_contains(text, ", in runTest") || span_contains(text, ", in test"));
}
