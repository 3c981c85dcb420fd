#include "read/testcase.h"

#include "base/memory.h"
#include "model/properties.h"
#include "read/xml_node.h"

struct context {
    enum junit_dialect dialect;
    const tg_options *options;
    struct arena *arena;
};

static struct span first_line(struct span text)
{
    text = span_from(text, span_count_leading(text, "\r\n"));
    return span_trim(span_head(span_head(text, span_find_byte(text, '\n')), span_find_byte(text, '\r')));
}

/* Takes "KeyError: " or "pkg.Timeout: " off *message. */
static struct span take_exception(struct span *message)
{
    size_t end = 0;
    size_t last_part = 0;
    for (; is_word(span_at(*message, end)) || span_at(*message, end) == '.'; end++)
        last_part = message->start[end] == '.' ? end + 1 : last_part;
    const struct span type = span_head(*message, end);
    const char initial = span_at(type, last_part);
    struct span rest = span_from(*message, end);
    if (initial < 'A' || initial > 'Z' || (rest.length && !span_skip(&rest, ":")))
        return span_starts(*message, "assert ") ? span_of("AssertionError") : NO_SPAN;
    *message = span_trim(rest);
    return type;
}

/* The last line of a pytest traceback that reads "E   ImportError: ...", or `otherwise`. */
static struct span raised_in(struct span details, struct span otherwise)
{
    for (struct span line; span_split(&details, '\n', &line);) {
        if (!span_skip(&line, "E "))
            continue;
        struct span rest = span_trim(line);
        if (take_exception(&rest).length)
            otherwise = span_trim(line);
    }
    return otherwise;
}

static struct span pytest_reason(struct span message, const struct tg_test *test)
{
    if (span_is(message, "collection failure"))
        return raised_in(span_of(test->extra->details), message);
    if (span_skip(&message, "failed on setup with \"") || span_skip(&message, "failed on teardown with \""))
        span_chop(&message, "\"");
    return message;
}

/* xmlrunner leaves a message's line breaks unescaped, so they arrive as blanks; the traceback still shows the first. */
static struct span up_to_line_break(struct span message, struct span type, struct span details)
{
    for (struct span line; span_split(&details, '\n', &line);) {
        const size_t colon = span_find(line, 0, ": ");
        const struct span start = span_from(span_from(line, colon), 2);
        if (start.length && span_ends_span(span_head(line, colon), type) &&
            span_equal(span_head(message, start.length), start) && span_at(message, start.length) == ' ')
            return start;
    }
    return message;
}

/* Our writer fills in a type, a message and a body where the test has none. */
static void drop_fillers(const struct context *context, struct span *type, struct span *message, struct tg_test *test)
{
    if (span_equal(span_of(test->extra->details), *message))
        test_edit(context->arena, test)->details = NULL;
    if (span_is(*message, status_name(test->status)) || span_equal(*message, *type) ||
        span_is(*message, "expected failure") || span_is(*message, "unexpected success"))
        *message = NO_SPAN;
    if (span_is(*type, "Failure") || span_is(*type, "Error") || span_is(*type, JUNIT_IGNORED_FAILURE) ||
        span_is(*type, JUNIT_IGNORED_ERROR))
        *type = NO_SPAN;
}

/* The test's status and details are set by now. */
static void read_reason(const struct context *context, const xmlNode *element, struct tg_test *test)
{
    struct span type = node_attribute(element, "type");
    struct span message = first_line(node_attribute(element, "message"));
    if (context->dialect == DIALECT_OURS) {
        drop_fillers(context, &type, &message, test);
    } else if (test->status == TG_XPASSED || span_is(type, "XFAIL")) {
        message = NO_SPAN; /* xmlrunner's is boilerplate, or holds an address */
    } else if (status_is_bad(test->status) && !type.length) {
        message = pytest_reason(message, test);
        type = take_exception(&message);
    } else if (status_is_bad(test->status)) {
        message = up_to_line_break(message, type, span_of(test->extra->details));
    }
    if (status_is_bad(test->status))
        test_edit(context->arena, test)->exception = arena_text_or_null(context->arena, type);
    test_edit(context->arena, test)->message = arena_text_or_null(context->arena, message);
}

static enum junit_outcome outcome_of(const xmlNode *element)
{
    if (node_is(element, "failure"))
        return JUNIT_FAILURE;
    return node_is(element, "error") ? JUNIT_ERROR : node_is(element, "skipped") ? JUNIT_SKIPPED : JUNIT_PASS;
}

/* Some writers tell of a failure by an attribute of the testcase alone. */
static enum junit_outcome stated_outcome(const xmlNode *node)
{
    static const char *const attributes[] = {"status", "result"};
    for (size_t i = 0; i < COUNT_OF(attributes); i++) {
        const struct span word = node_attribute(node, attributes[i]);
        if (span_starts(word, "fail") || span_starts(word, "Fail") || span_starts(word, "FAIL"))
            return JUNIT_FAILURE;
        if (span_starts(word, "error") || span_starts(word, "Error") || span_starts(word, "ERROR"))
            return JUNIT_ERROR;
    }
    return JUNIT_PASS;
}

static enum tg_status status_of(const xmlNode *element, enum junit_outcome outcome)
{
    const struct span type = node_attribute(element, "type");
    if (span_is(type, JUNIT_IGNORED_FAILURE) || span_is(type, JUNIT_IGNORED_ERROR))
        return span_is(type, JUNIT_IGNORED_FAILURE) ? TG_FAILED : TG_ERRORED;
    if (outcome == JUNIT_SKIPPED)
        return span_is(type, "pytest.xfail") || span_is(type, "XFAIL") ? TG_XFAILED : TG_SKIPPED;
    if (span_is(type, "UnexpectedSuccess"))
        return TG_XPASSED;
    return outcome == JUNIT_FAILURE ? TG_FAILED : TG_ERRORED;
}

/* pytest writes its "--- Captured Out ---" headings even over nothing. */
static bool only_headings(struct span text)
{
    for (struct span line; span_split(&text, '\n', &line);)
        if (line.length && !(span_starts(line, "-----") && span_contains(line, " Captured ")))
            return false;
    return true;
}

/* Takes the lines that our writer adds for a test's properties off the end of its output. */
static struct span without_properties(const struct context *context, struct span output, struct tg_test *test)
{
    for (;;) {
        const size_t end = span_find_last_byte(output, '\n');
        struct span pair = span_from(output, end + 1);
        struct span key = NO_SPAN;
        if (!span_skip(&pair, JUNIT_PROPERTY_MARK) || !span_chop(&pair, "]]") || !span_split(&pair, '=', &key))
            return output;
        struct test_extra *extra = test_edit(context->arena, test);
        struct property *later = extra->properties;
        *properties_add(&extra->properties, key, pair, context->arena) = later;
        output = end == NOT_FOUND ? NO_SPAN : span_head(output, end);
    }
}

static void read_output(const struct context *context, const xmlNode *node, struct tg_test *test)
{
    const enum capture capture = context->options->capture;
    const bool is_kept = capture == CAPTURE_ALL || (capture == CAPTURE_FAILED && status_is_bad(test->status));
    if (!is_kept && context->dialect != DIALECT_OURS)
        return;
    struct clip output = {.limit = context->options->max_output};
    for (const xmlNode *child = node->children; child; child = child->next)
        if (node_is(child, "system-out") || node_is(child, "system-err"))
            node_add_text(&output, child);
    struct span text = clip_take(&output);
    if (context->dialect == DIALECT_OURS)
        text = without_properties(context, text, test);
    if (is_kept && !only_headings(text))
        test_edit(context->arena, test)->output = arena_text(context->arena, text);
    clip_free(&output);
}

static void read_properties(const struct context *context, const xmlNode *node, struct tg_test *test)
{
    const xmlNode *list = node->children;
    while (list && !node_is(list, "properties"))
        list = list->next;
    if (!list)
        return;
    struct property **end = &test_edit(context->arena, test)->properties;
    for (const xmlNode *child = list->children; child; child = child->next)
        if (node_is(child, "property"))
            end = properties_add(end, node_attribute(child, "name"), node_attribute(child, "value"), context->arena);
}

static struct case_counts read_outcomes(const struct context *context, const xmlNode *node, struct tg_test *test)
{
    struct case_counts counts = {0};
    struct clip details = {.limit = context->options->max_output};
    const xmlNode *worst = NULL;
    for (const xmlNode *child = node->children; child; child = child->next) {
        const enum junit_outcome outcome = outcome_of(child);
        if (outcome == JUNIT_PASS)
            continue;
        counts.elements[outcome]++;
        counts.teardowns += span_starts(node_attribute(child, "message"), "failed on teardown") ||
                            span_is(node_attribute(child, "message"), "test teardown failure");
        const enum tg_status status = status_worse(test->status, status_of(child, outcome));
        worst = status != test->status ? child : worst;
        test->status = status;
        if (outcome != JUNIT_SKIPPED || context->dialect == DIALECT_OURS)
            node_add_text(&details, child);
    }
    if (details.kept.length)
        test_edit(context->arena, test)->details = arena_text(context->arena, clip_take(&details));
    clip_free(&details);
    if (worst)
        read_reason(context, worst, test);
    const enum junit_outcome stated = status_is_bad(test->status) ? JUNIT_PASS : stated_outcome(node);
    if (stated != JUNIT_PASS) {
        test->status = stated == JUNIT_FAILURE ? TG_FAILED : TG_ERRORED;
        counts.elements[stated]++;
    }
    counts.elements[JUNIT_PASS] = !worst && stated == JUNIT_PASS;
    return counts;
}

/* NULL unless `element` is an earlier or a later attempt. */
static struct tg_test *read_attempt(const struct context *context, const xmlNode *element)
{
    const bool failed = node_is(element, "flakyFailure") || node_is(element, "rerunFailure");
    if (!failed && !node_is(element, "flakyError") && !node_is(element, "rerunError"))
        return NULL;
    struct tg_test *attempt = test_new(context->arena, 0);
    if (!attempt)
        return NULL;
    attempt->status = failed ? TG_FAILED : TG_ERRORED;
    struct clip details = {.limit = context->options->max_output};
    node_add_text(&details, element);
    for (const xmlNode *child = element->children; child; child = child->next)
        if (node_is(child, "stackTrace"))
            node_add_text(&details, child);
    test_edit(context->arena, attempt)->details = arena_text_or_null(context->arena, clip_take(&details));
    clip_free(&details);
    read_reason(context, element, attempt);
    read_output(context, element, attempt);
    return attempt;
}

static void swap_text(const char **a, const char **b)
{
    const char *const kept = *a;
    *a = *b;
    *b = kept;
}

/* When no attempt passed, the failure element is the first one's, and a test's record is to be the last one's. */
static void put_last_in_front(const struct context *context, struct tg_test *test)
{
    for (struct tg_test *attempt = test->extra->retry; attempt; attempt = attempt->extra->retry) {
        swap_text(&test_edit(context->arena, test)->exception, &test_edit(context->arena, attempt)->exception);
        swap_text(&test_edit(context->arena, test)->message, &test_edit(context->arena, attempt)->message);
        swap_text(&test_edit(context->arena, test)->details, &test_edit(context->arena, attempt)->details);
    }
}

static void read_attempts(const struct context *context, const xmlNode *node, struct tg_test *test)
{
    struct tg_test *last = test;
    for (const xmlNode *child = node->children; child; child = child->next) {
        test_edit(context->arena, last)->retry = read_attempt(context, child);
        last = last->extra->retry ? last->extra->retry : last;
    }
    /* We let the last attempt lead when the log kept no other's traceback. */
    if (status_is_bad(test->status) && (context->dialect != DIALECT_OURS || last->extra->details))
        put_last_in_front(context, test);
}

void junit_read_failure(const xmlNode *element, struct tg_test *failure, struct reading *reading)
{
    const struct context context = {DIALECT_OTHER, reading->options, &reading->report->arena};
    struct clip details = {.limit = reading->options->max_output};
    node_add_text(&details, element);
    test_edit(context.arena, failure)->details = arena_text_or_null(context.arena, clip_take(&details));
    clip_free(&details);
    read_reason(&context, element, failure);
}

struct case_counts junit_read_case(const xmlNode *node, enum junit_dialect dialect, struct tg_test *test,
                                   struct reading *reading)
{
    const struct context context = {dialect, reading->options, &reading->report->arena};
    const struct case_counts counts = read_outcomes(&context, node, test);
    read_attempts(&context, node, test);
    read_properties(&context, node, test);
    read_output(&context, node, test);

    /* We write 0.000 for a duration that is not known. */
    const double seconds = node_seconds(node, "time");
    if (seconds > 0 || (seconds >= 0 && dialect != DIALECT_OURS)) {
        test->duration = seconds;
        test->duration_source = DURATION_RUNNER;
    }
    test->file = arena_text_or_null(context.arena, node_attribute(node, "file"));
    const size_t line = node_count(node, "line");
    if (line != NOT_FOUND)
        test_edit(context.arena, test)->file_line =
            dialect == DIALECT_PYTEST ? line + 1 : line; /* pytest counts from 0 */
    return counts;
}
