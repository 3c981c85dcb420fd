#include "runners/unittest/dialects.h"

#include "base/memory.h"

static const struct dialect *const dialects[] = {&regrtest_dialect, &absltest_dialect, &pytorch_dialect, &nose_dialect,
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
