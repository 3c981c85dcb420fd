/* What stands before an anchor is unknown, so each is read backwards from the end of the line. Every function here
 * chops its anchor off *text, and may leave any part of it when it finds none. */
#include "runners/anchors.h"

#include "base/memory.h"

enum { UNITTEST_RULE = 70, TRIAL_RULE = 79 };

/* clang-format off */
#define LITERAL(text) {text, sizeof(text) - 1}
/* clang-format on */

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

/* Most lines end like no anchor, which their last two bytes show. `suffix` has at least two. */
static bool may_end_with(struct span text, struct span suffix)
{
    return text.length >= 2 && memcmp(text.start + text.length - 2, suffix.start + suffix.length - 2, 2) == 0;
}

/* `words` ends with an empty one. */
static bool chop_any(struct span *text, const struct span *words)
{
    while (words->length && !(may_end_with(*text, *words) && span_ends_span(*text, *words)))
        words++;
    text->length -= words->length;
    return words->length;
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
    return c == '.' || c == 'F' || c == 'E' || c == 's' || c == 'x' || c == 'X' || c == 'R';
}

/* "1 failed, 2 passed in 75.12s (0:01:15)" */
static bool chop_pytest_counts(struct span *text)
{
    static const struct span words[] = {LITERAL(" passed"),     LITERAL(" failed"),   LITERAL(" skipped"),
                                        LITERAL(" deselected"), LITERAL(" xfailed"),  LITERAL(" xpassed"),
                                        LITERAL(" warning"),    LITERAL(" warnings"), LITERAL(" error"),
                                        LITERAL(" errors"),     LITERAL(" rerun"),    {0}};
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
    static const struct span titles[] = {LITERAL("test session starts"),
                                         LITERAL("test process starts"),
                                         LITERAL("FAILURES"),
                                         LITERAL("ERRORS"),
                                         LITERAL("short test summary info"),
                                         LITERAL("warnings summary"),
                                         {0}};
    const char byte = span_last(*text);
    const size_t length = chop_all(text, byte);
    if (length == UNITTEST_RULE || length == TRIAL_RULE)
        return true;
    return byte == '=' && span_chop(text, " ") && (chop_any(text, titles) || chop_pytest_counts(text)) &&
           span_chop(text, " ") && chop_all(text, '=');
}

/* Chops literal text in which "#" stands for a number, "@" for a dotted name and "~" for the "s" of a plural. */
static bool chop_form(struct span *text, struct span form)
{
    for (size_t i = form.length; i-- > 0;) {
        const char byte = form.start[i];
        if (byte == '~') {
            span_chop(text, "s");
        } else if (byte == '#' || byte == '@') {
            if (!chop_while(text, byte == '#' ? is_decimal : is_dotted))
                return false;
        } else if (span_last(*text) == byte) {
            text->length--;
        } else {
            return false;
        }
    }
    return true;
}

static bool chop_behave_counts(struct span *text)
{
    return span_ends(*text, " skipped") && chop_form(text, span_of("# feature~ passed, # failed, # skipped"));
}

/* A line that counts tests. */
static bool chop_total(struct span *text)
{
    static const struct span forms[] = {
        LITERAL("Ran # test~ in #s"),
        LITERAL("Ran # test~ in #s using # process"), /* green */
        LITERAL("Ran # test~ in #s using # processes"),
        LITERAL("Ran: # test~ in # sec."),                                              /* stestr */
        LITERAL("  Ran # test~ with # failures, # errors and # skipped in # seconds."), /* zope.testrunner */
        LITERAL("# test~ in # item~."),                                                 /* doctest */
        LITERAL("***Test Failed*** # failure~."),
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        struct span before = *text;
        if (span_last(before) == span_last(forms[i]) && chop_form(&before, forms[i])) {
            *text = before;
            return true;
        }
    }
    return false;
}

static bool chop_zope_heading(struct span *text)
{
    return span_chop(text, " tests:") && chop_form(text, span_of("Running @"));
}

/* All that a crashed run of dots may leave. */
static bool chop_dump_heading(struct span *text)
{
    return span_chop(text, " (most recent call first):") && chop_form(text, span_of("Current thread @"));
}

static bool chop_usage_error(struct span *text)
{
    return span_chop(text, " [options] [file_or_dir] [file_or_dir] [...]") &&
           chop_form(text, span_of("ERROR: usage: @"));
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
    static const struct span words[] = {LITERAL(" PASSED"), LITERAL(" FAILED"), LITERAL(" ERROR"), LITERAL(" SKIPPED"),
                                        LITERAL(" XFAIL"),  LITERAL(" XPASS"),  LITERAL(" RERUN"), {0}};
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
    static const struct span words[] = {LITERAL("FAIL"), LITERAL("ERROR"), LITERAL("UNEXPECTED SUCCESS"), {0}};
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
    static const struct span words[] = {LITERAL(" ok"),
                                        LITERAL(" FAIL"),
                                        LITERAL(" ERROR"),
                                        LITERAL(" FAILED"),
                                        LITERAL(" expected failure"),
                                        LITERAL(" unexpected success"),
                                        {0}};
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

/* trial's "    test_a ...      [OK]", or "module.Class.test_a ... [OK]" */
static bool chop_trial_result(struct span *text)
{
    static const struct span words[] = {
        LITERAL("[OK]"),   LITERAL("[FAIL]"),       LITERAL("[ERROR]"),   LITERAL("[SKIPPED]"),
        LITERAL("[TODO]"), LITERAL("[SUCCESS!?!]"), LITERAL("[FAILURE]"), {0}};
    if (!chop_any(text, words) || !chop_all(text, ' ') || !span_chop(text, " ..."))
        return false;
    struct span name = *text;
    if (!chop_while(&name, is_word) || !span_chop(&name, "    "))
        return chop_dotted_name(text);
    *text = name;
    return true;
}

/* unittest's dots say too little to show where a prefix ends, so they count only as a whole line. */
static bool chop_unittest_dots(struct span *text)
{
    return is_progress(span_at(*text, 0)) && span_find_byte(*text, '.') != NOT_FOUND && chop_while(text, is_progress) &&
           !text->length;
}

/* All that pytest prints when a conftest fails. */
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
    [':'] = {chop_zope_heading, chop_dump_heading},
    [']'] = {chop_pytest_result, chop_pytest_dots, chop_trial_result, chop_usage_error},
    [')'] = {chop_unittest_result, chop_unittest_name, chop_pytest_counts},
    ['\''] = {chop_unittest_result},
    ['.'] = {chop_unittest_result, chop_unittest_dots, chop_conftest_error, chop_total},
    ['D'] = {chop_unittest_result, chop_pytest_result},
    ['E'] = {chop_unittest_dots},
    ['F'] = {chop_unittest_dots},
    ['L'] = {chop_unittest_result, chop_pytest_result},
    ['N'] = {chop_pytest_result},
    ['R'] = {chop_unittest_result, chop_pytest_result},
    ['S'] = {chop_pytest_result},
    ['d'] = {chop_behave_counts},
    ['e'] = {chop_unittest_result},
    ['k'] = {chop_unittest_result},
    ['s'] = {chop_unittest_result, chop_total, chop_pytest_counts, chop_unittest_dots},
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
