#include "runners/unittest/dialects.h"

#include "base/memory.h"

extern const struct dialect absltest_dialect, nose_dialect, pynose_dialect, pytorch_dialect, regrtest_dialect,
    testtools_dialect, xmlrunner_dialect;

static const struct dialect *const dialects[] = {&regrtest_dialect, &absltest_dialect, &pytorch_dialect,
                                                 &nose_dialect,     &pynose_dialect,   &testtools_dialect,
                                                 &xmlrunner_dialect};

_Static_assert(COUNT_OF(dialects) <= MOST_DIALECTS, "the parser has a word of state for each");

bool dialects_may_start(char first_byte)
{
    static _Thread_local bool starts[256];
    static _Thread_local bool is_filled;
    for (size_t i = 0; !is_filled && i < COUNT_OF(dialects); i++)
        for (const char *byte = dialects[i]->first_bytes; byte && *byte; byte++)
            starts[(unsigned char)*byte] = true;
    is_filled = true;
    return starts[(unsigned char)first_byte];
}

bool dialects_read_progress(struct unittest *parser, struct event_sink *sink, const struct line *line)
{
    if (!sink->view.is_open && !dialects_may_start(span_at(line->text, 0)))
        return false;
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->read_progress && dialects[i]->read_progress(parser, &parser->dialects[i], sink, line))
            return true;
    return false;
}

bool dialects_read_result(struct span text, struct result *result)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->read_result && dialects[i]->read_result(text, result))
            return true;
    return false;
}

void dialects_correct_name(struct name *name)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->correct_name && dialects[i]->correct_name(name))
            return;
}

void dialects_correct_heading(const struct unittest *parser, struct span text, struct name *name)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->correct_heading)
            dialects[i]->correct_heading(parser->dialects[i], text, name);
}

bool dialects_lack_closing_rule(const struct unittest *parser)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->lacks_closing_rule && dialects[i]->lacks_closing_rule(parser->dialects[i]))
            return true;
    return false;
}

void dialects_end_run(struct unittest *parser)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->forgets_each_run)
            parser->dialects[i] = 0;
}

void dialects_explain(struct patterns *patterns, struct span text, struct span name, struct failure *failure)
{
    for (size_t i = 0; i < COUNT_OF(dialects); i++)
        if (dialects[i]->explain)
            dialects[i]->explain(patterns, text, name, failure);
}

const char *dialects_correct_counts(const struct unittest *parser, struct counts *counts)
{
    const char *rule = NULL;
    for (size_t i = 0; !rule && i < COUNT_OF(dialects); i++)
        rule = dialects[i]->correct_counts ? dialects[i]->correct_counts(parser->dialects[i], counts) : NULL;
    return rule;
}

const char *dialects_find_short_rule(struct span text)
{
    const char *rule = NULL;
    for (size_t i = 0; !rule && i < COUNT_OF(dialects); i++)
        rule = dialects[i]->is_short_rule ? dialects[i]->is_short_rule(text) : NULL;
    return rule;
}

const char *dialects_heading_names_no_test(struct span name)
{
    const char *rule = NULL;
    for (size_t i = 0; !rule && i < COUNT_OF(dialects); i++)
        rule = dialects[i]->heading_names_no_test ? dialects[i]->heading_names_no_test(name) : NULL;
    return rule;
}

const char *dialects_start_captured_output(struct span text)
{
    const char *rule = NULL;
    for (size_t i = 0; !rule && i < COUNT_OF(dialects); i++)
        rule = dialects[i]->starts_captured_output ? dialects[i]->starts_captured_output(text) : NULL;
    return rule;
}
