/* nose and nose2. */
#include "runners/unittest/dialects.h"

/* nose's "SKIP: why", nose2's "skipped why", and the "KNOWNFAIL" of NumPy's plugin. */
static bool read_result(struct span text, struct result *result)
{
    if (span_starts(text, "KNOWNFAIL")) {
        result->status = TG_XFAILED;
        result->rule = RULE("nose.known-failure");
        return true;
    }
    if (!span_is(text, "SKIP") && !span_is(text, "SKIP:") && !span_is(text, "skipped") &&
        !span_starts(text, "SKIP: ") && !span_starts(text, "skipped ") && !span_starts(text, "skipped: "))
        return false;
    result->reason = span_trim_start(span_from(text, span_find_byte(text, ' ')));
    result->rule = RULE("nose.skip");
    return true;
}

static bool correct_name(struct name *name)
{
    struct span module = name->test.name;
    if (span_chop(&module, ".transplant_class.<locals>.C")) {
        /* nose2 wraps a function in a class: "m.transplant_class.<locals>.C (test_a)". */
        name->test = (struct test_name){module, name->test.owner};
        name->is_function = true;
        name->rule = RULE("nose.function");
    } else if (span_starts(module, "test suite for <") || span_is(module, "_ErrorHolder")) {
        name->is_fixture = true;
        name->rule = RULE("nose.fixture");
    }
    return name->rule;
}

static const char *starts_captured_output(struct span text)
{
    return span_starts(text, "-----") && span_contains(text, ">> begin captured ") ? RULE("nose.captured") : NULL;
}

/* A generated test, or one known by its docstring, is not named after its function. */
static void explain(struct patterns *patterns, struct span text, struct span name, struct failure *failure)
{
    (void)patterns;
    if (span_contains(name, " ") || span_contains(name, "(") || span_contains(text, "self.test(*self.arg)"))
        failure->is_in_test |= span_contains(text, ", in runTest") || span_contains(text, ", in test");
}

const struct dialect nose_dialect = {.explain = explain,
                                     .read_result = read_result,
                                     .correct_name = correct_name,
                                     .starts_captured_output = starts_captured_output};
