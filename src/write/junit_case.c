#include "write/junit_case.h"

#include "base/memory.h"
#include "write/junit_place.h"

void junit_write_property(struct xml *xml, const char *name, const char *value)
{
    if (!value)
        return;
    xml_start(xml, "property");
    xml_attribute(xml, "name", span_of(name));
    xml_attribute(xml, "value", span_of(value));
    xml_end(xml, "property");
}

/* Every dashboard wants both a message and a body, so neither is ever empty. */
static const char *message_of(const struct tg_test *test)
{
    static const char *const plain[STATUS_COUNT] = {[TG_PASSED] = "passed",
                                                    [TG_FAILED] = "failed",
                                                    [TG_ERRORED] = "error",
                                                    [TG_SKIPPED] = "skipped",
                                                    [TG_XFAILED] = "expected failure",
                                                    [TG_XPASSED] = "unexpected success"};
    if (test->extra->message && *test->extra->message)
        return test->extra->message;
    return test->extra->exception && *test->extra->exception ? test->extra->exception : plain[test->status];
}

static const char *type_of(const struct tg_run *run, const struct tg_test *test)
{
    if (test_is_ignored(run, test))
        return test->status == TG_FAILED ? JUNIT_IGNORED_FAILURE : JUNIT_IGNORED_ERROR;
    if (test->status == TG_SKIPPED)
        return run->runner->skip_type;
    if (test->status == TG_XFAILED)
        return "pytest.xfail";
    if (test->status == TG_XPASSED)
        return "UnexpectedSuccess";
    /* GitLab takes a lower-case word such as "yaml" for a cast, and rejects the file. */
    const struct span exception = span_of(test->extra->exception);
    if (span_count_leading(exception, "abcdefghijklmnopqrstuvwxyz") < exception.length)
        return test->extra->exception;
    return test->status == TG_ERRORED ? "Error" : "Failure";
}

/* Annotators take the place of a failure from "path.py:LINE" in the body. */
static void write_body(struct xml *xml, const struct tg_test *test)
{
    const char *const body = test->extra->details && *test->extra->details ? test->extra->details : message_of(test);
    xml_text(xml, span_of(body));
    if (!test->file || !test->extra->file_line || !status_is_bad(test->status))
        return;
    struct buffer place = {0};
    buffer_format(&place, "%s:%zu", test->file, test->extra->file_line);
    if (place.length && !strstr(body, buffer_text(&place))) {
        xml_text(xml, span_of("\n"));
        xml_text(xml, buffer_span(&place));
    }
    buffer_free(&place);
}

static void start_outcome(struct xml *xml, const char *element, const struct tg_run *run, const struct tg_test *test)
{
    xml_start(xml, element);
    xml_attribute(xml, "type", span_of(type_of(run, test)));
    xml_attribute(xml, "message", span_of(message_of(test)));
}

static bool has_property_elements(const struct xml *xml)
{
    return xml->writer->options->junit_family == JUNIT_XUNIT1;
}

static void write_properties(struct xml *xml, const struct tg_test *test)
{
    if (!test->extra->properties || !has_property_elements(xml))
        return;
    xml_start(xml, "properties");
    for (const struct property *property = test->extra->properties; property; property = property->next)
        junit_write_property(xml, property->key, property->value);
    xml_end(xml, "properties");
}

/* xunit2's schema allows a testcase no properties, so they follow its output, in the form that some dashboards read. */
static void write_output(struct xml *xml, const struct tg_test *test)
{
    const struct property *property = has_property_elements(xml) ? NULL : test->extra->properties;
    if (!test->extra->output && !property)
        return;
    xml_start(xml, "system-out");
    xml_text(xml, span_of(test->extra->output));
    for (const char *lead = test->extra->output ? "\n" : ""; property; property = property->next, lead = "\n") {
        const char *const pieces[] = {lead, JUNIT_PROPERTY_MARK, property->key, "=", property->value, "]]"};
        for (size_t i = 0; i < COUNT_OF(pieces); i++)
            xml_text(xml, span_of(pieces[i]));
    }
    xml_end(xml, "system-out");
}

static void write_attempt(struct xml *xml, const char *element, const struct tg_run *run, const struct tg_test *attempt)
{
    if (!status_is_bad(attempt->status))
        return;
    start_outcome(xml, element, run, attempt);
    xml_start(xml, "stackTrace");
    write_body(xml, attempt);
    xml_end(xml, "stackTrace");
    write_output(xml, attempt);
    xml_end(xml, element);
}

static void write_outcomes(struct xml *xml, const struct tg_run *run, const struct tg_test *test)
{
    static const char *const elements[] = {
        [JUNIT_FAILURE] = "failure", [JUNIT_ERROR] = "error", [JUNIT_SKIPPED] = "skipped"};
    const enum junit_outcome outcome = junit_outcome_of(run, test);
    /* The first attempt leads when none passed, unless the log kept only the last one's traceback. */
    const bool first_leads = status_is_bad(test->status) && test->extra->retry && test->extra->retry->extra->details &&
                             status_is_bad(test->extra->retry->status);
    if (outcome != JUNIT_PASS) {
        start_outcome(xml, elements[outcome], run, first_leads ? test->extra->retry : test);
        write_body(xml, first_leads ? test->extra->retry : test);
        xml_end(xml, elements[outcome]);
    }
    if (!test->extra->retry || test_is_ignored(run, test))
        return;
    const char *const again = test_is_red(run, test) ? "rerunFailure" : "flakyFailure";
    for (const struct tg_test *attempt = first_leads ? test->extra->retry->extra->retry : test->extra->retry; attempt;
         attempt = attempt->extra->retry)
        write_attempt(xml, again, run, attempt);
    if (first_leads)
        write_attempt(xml, again, run, test);
}

void junit_write_case(struct xml *xml, const struct junit_names *names, const struct tg_run *run,
                      const struct tg_test *test)
{
    xml_start(xml, "testcase");
    xml_escaped_attribute(xml, "classname", buffer_span(&names->escaped_classname));
    xml_attribute(xml, "name", buffer_span(&names->name));
    if (xml->writer->options->junit_family == JUNIT_XUNIT1) {
        const struct own_place place = own_place_of(run, test);
        if (place.file.length)
            xml_attribute(xml, "file", place.file);
        if (place.file.length && place.line)
            xml_count(xml, "line", place.line);
    }
    xml_seconds(xml, "time", test->duration);
    write_properties(xml, test);
    write_outcomes(xml, run, test);
    write_output(xml, test);
    xml_end(xml, "testcase");
    writer_drain(xml->writer);
}
