/* What stands before an anchor is unknown, so each is read backwards from the end of the line. Every function here
 * chops its anchor off *text, and may leave any part of it when it finds none. */
#include "runners/anchors.h"

#include "base/memory.h"

enum { UNITTEST_RULE = 70, TRIAL_RULE = 79 };

static size_t chop_while(struct span *text, bool (*accepts)(char))
{
    const size_t length = text->length;
    while (text->length && accepts(span_last(*text)))
        text->length--;
    return length - text->length;
}

static size_t chop_all(struct span *text, char byte)
{
    const size_t length = text->length;
    while (text->length && span_last(*text) == byte)
        text->length--;
    return length - text->length;
}

/* `words` ends with NULL. */
static bool chop_any(struct span *text, const char *const *words)
{
    while (*words && !span_chop(text, *words))
        words++;
    return *words;
}

/* Chops from the last `opening` on. */
static bool chop_from(struct span *text, char opening)
{
    const size_t start = span_find_last_byte(*text, opening);
    *text = span_head(*text, start);
    return start != NOT_FOUND;
}

static bool is_decimal(char c)
{
    return is_digit(c) || c == '.';
}

static bool is_dotted(char c)
{
    return is_word(c) || c == '.';
}

static bool is_path(char c)
{
    return is_dotted(c) || c == '/' || c == '\\' || c == '-';
}

static bool is_progress(char c)
{
    return c && strchr(".FEsxXR", c);
}

/* "1 failed, 2 passed in 75.12s (0:01:15)" */
static bool chop_pytest_counts(struct span *text)
{
    static const char *const words[] = {" passed",  " failed",   " skipped", " deselected", " xfailed", " xpassed",
                                        " warning", " warnings", " error",   " errors",     " rerun",   NULL};
    if (span_last(*text) == ')' && !(chop_from(text, '(') && span_chop(text, " ")))
        return false;
    if (!(span_chop(text, " seconds") || span_chop(text, "s")) || !chop_while(text, is_decimal) ||
        !span_chop(text, " in "))
        return false;
    if (span_chop(text, "no tests ran"))
        return true;
    do {
        if (!chop_any(text, words))
            return false;
        span_chop(text, " subtests");
        if (!chop_while(text, is_digit))
            return false;
    } while (span_chop(text, ", "));
    return true;
}

/* A plain rule of unittest's or trial's, or one of pytest's or sympy's with its title. */
static bool chop_rule(struct span *text)
{
    static const char *const titles[] = {"test session starts",     "test process starts", "FAILURES", "ERRORS",
                                         "short test summary info", "warnings summary",    NULL};
    const char byte = span_last(*text);
    const size_t length = chop_all(text, byte);
    if (length == UNITTEST_RULE || length == TRIAL_RULE)
        return true;
    return byte == '=' && span_chop(text, " ") && (chop_any(text, titles) || chop_pytest_counts(text)) &&
           span_chop(text, " ") && chop_all(text, '=');
}

/* "Ran 3 tests in 0.010s" */
static bool chop_ran(struct span *text)
{
    return span_chop(text, "s") && chop_while(text, is_decimal) &&
           (span_chop(text, " tests in ") || span_chop(text, " test in ")) && chop_while(text, is_digit) &&
           span_chop(text, "Ran ");
}

/* "tests/test_a.py::T::test_b[1]" */
static bool chop_node_id(struct span *text)
{
    const size_t file_end = span_find(*text, 0, ".py::");
    const struct span names = span_from(*text, file_end);
    if (!names.length || (span_last(names) != ']' && span_find_byte(names, ' ') != NOT_FOUND))
        return false;
    *text = span_head(*text, file_end);
    return chop_while(text, is_path);
}

/* "[ 50%]" or "[ 3/12]", with the spaces before it. */
static bool chop_percentage(struct span *text)
{
    if (!span_chop(text, "%]") && !(span_chop(text, "]") && chop_while(text, is_digit) && span_chop(text, "/")))
        return false;
    if (!chop_while(text, is_digit))
        return false;
    chop_all(text, ' ');
    return span_chop(text, "[") && chop_all(text, ' ');
}

/* "tests/test_a.py::test_b SKIPPED (why) [ 50%]" */
static bool chop_pytest_result(struct span *text)
{
    static const char *const words[] = {" PASSED", " FAILED", " ERROR", " SKIPPED", " XFAIL", " XPASS", " RERUN", NULL};
    struct span shorter = *text;
    if (chop_percentage(&shorter)) {
        *text = shorter;
        if (span_last(*text) == ')' && !(chop_from(text, '(') && span_chop(text, " ")))
            return false;
    }
    return chop_any(text, words) && chop_node_id(text);
}

/* "tests/test_a.py ..F. [ 50%]", without the file under -q. */
static bool chop_pytest_dots(struct span *text)
{
    if (!chop_percentage(text) || !chop_while(text, is_progress) || is_word(span_last(*text)))
        return false;
    if (span_chop(text, ".py "))
        chop_while(text, is_path);
    return true;
}

/* stestr's "{0} module.Class.test_a [0.1s]" */
static bool chop_stestr_id(struct span *text)
{
    return span_chop(text, "s]") && chop_while(text, is_decimal) && span_chop(text, " [") && chop_from(text, ' ') &&
           span_chop(text, "}") && chop_while(text, is_digit) && span_chop(text, "{");
}

/* "test_a (module.Class)" */
static bool chop_owned_name(struct span *text)
{
    const struct span whole = *text;
    if (!span_chop(text, ")") || !chop_while(text, is_dotted) || !span_chop(text, " (") || !chop_while(text, is_dotted))
        return false;
    const struct span description = span_from(whole, text->length);
    return span_starts(description, "test") || span_contains(description, ".test") ||
           span_contains(description, "Test");
}

/* "FAIL: ", or xmlrunner's "FAIL [0.001s]: " */
static bool chop_failure_heading(struct span *text)
{
    static const char *const words[] = {"FAIL", "ERROR", "UNEXPECTED SUCCESS", NULL};
    if (span_chop(text, "s]: ") ? !chop_while(text, is_decimal) || !span_chop(text, " [") : !span_chop(text, ": "))
        return false;
    return chop_any(text, words);
}

/* "test_a (module.Class)" on a line of its own: before a docstring, or as the heading of a failure. */
static bool chop_unittest_name(struct span *text)
{
    if (!chop_owned_name(text))
        return false;
    struct span shorter = *text;
    if (chop_failure_heading(&shorter))
        *text = shorter;
    return true;
}

/* nose's "module.test_a", or the second line of a doctest. */
static bool chop_dotted_name(struct span *text)
{
    const struct span whole = *text;
    return chop_while(text, is_dotted) &&
           (span_chop(text, "Doctest: ") || span_contains(span_from(whole, text->length), ".test"));
}

/* "test_a (module.Class) ... ok (0.1s)", or the same line before its result. */
static bool chop_unittest_result(struct span *text)
{
    static const char *const words[] = {" ok", " FAIL", " ERROR", " FAILED", " expected failure", " unexpected success",
                                        NULL};
    if (span_chop(text, "s)") && !(chop_while(text, is_decimal) && span_chop(text, " (")))
        return false;
    if (span_chop(text, "'")) {
        if (!chop_from(text, '\'') || !span_chop(text, " skipped "))
            return false;
    } else if (span_last(*text) != '.' && !chop_any(text, words)) {
        return false;
    }
    return span_chop(text, " ...") && (span_last(*text) == ']'   ? chop_stestr_id(text)
                                       : span_last(*text) == ')' ? chop_owned_name(text)
                                                                 : chop_dotted_name(text));
}

/* trial's "    test_a ...      [OK]" */
static bool chop_trial_result(struct span *text)
{
    static const char *const words[] = {"[OK]", "[FAIL]", "[ERROR]", "[SKIPPED]", "[TODO]", NULL};
    return chop_any(text, words) && chop_all(text, ' ') && span_chop(text, " ...") && chop_while(text, is_word) &&
           span_chop(text, "    ");
}

/* unittest's dots say too little to show where a prefix ends, so they count only as a whole line. */
static bool chop_unittest_dots(struct span *text)
{
    const struct span whole = *text;
    return chop_while(text, is_progress) && !text->length && span_find_byte(whole, '.') != NOT_FOUND;
}

/* The dump of a crash may be all that a run of dots leaves. */
static bool chop_dump_heading(struct span *text)
{
    return span_chop(text, " (most recent call first):") && chop_from(text, ' ') && span_chop(text, "Current thread");
}

/* All that pytest prints when it cannot start. */
static bool chop_usage(struct span *text)
{
    return span_chop(text, " [options] [file_or_dir] [file_or_dir] [...]") && chop_from(text, ' ') &&
           span_chop(text, "ERROR: usage:");
}

static bool chop_conftest_error(struct span *text)
{
    return span_chop(text, "'.") && chop_from(text, '\'') && span_chop(text, "ImportError while loading conftest ");
}

/* pytest quotes a child's run behind "E   ", and a patch quotes one behind its "+" or "-". */
static bool is_quoted(struct span before)
{
    before = span_trim(before);
    return (span_starts_among(before, "E+-") && before.length == 1) || span_starts(before, "E   ");
}

typedef bool chopper(struct span *text);

/* The anchors that can end with each byte. */
static chopper *const anchors['x' + 1][4] = {
    ['='] = {chop_rule},
    ['-'] = {chop_rule},
    [':'] = {chop_dump_heading},
    [']'] = {chop_pytest_result, chop_pytest_dots, chop_trial_result, chop_usage},
    [')'] = {chop_unittest_result, chop_unittest_name, chop_pytest_counts},
    ['\''] = {chop_unittest_result},
    ['.'] = {chop_unittest_result, chop_unittest_dots, chop_conftest_error},
    ['D'] = {chop_unittest_result, chop_pytest_result},
    ['E'] = {chop_unittest_dots},
    ['F'] = {chop_unittest_dots},
    ['L'] = {chop_unittest_result, chop_pytest_result},
    ['N'] = {chop_pytest_result},
    ['R'] = {chop_unittest_result, chop_pytest_result},
    ['S'] = {chop_pytest_result},
    ['e'] = {chop_unittest_result},
    ['k'] = {chop_unittest_result},
    ['s'] = {chop_unittest_result, chop_ran, chop_pytest_counts, chop_unittest_dots},
    ['x'] = {chop_unittest_dots},
};

size_t anchor_find(struct span text)
{
    text = span_trim_end(text);
    const unsigned char last = (unsigned char)span_last(text);
    chopper *const *const choppers = anchors[last < COUNT_OF(anchors) ? last : 0];
    for (size_t i = 0; i < COUNT_OF(*anchors) && choppers[i]; i++) {
        struct span before = text;
        if (choppers[i](&before))
            return is_quoted(before) ? NOT_FOUND : before.length;
    }
    return NOT_FOUND;
}
