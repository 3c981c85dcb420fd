#include "runners/pytest/plugins.h"

#include "base/memory.h"

extern const struct plugin cov_plugin, flaky_plugin, instafail_plugin, nbval_plugin, old_versions_plugin, pretty_plugin,
    pytorch_plugin, rerunfailures_plugin, results_plugin, retry_plugin, subtests_plugin, sugar_plugin, xdist_plugin;

/* In the order in which they see a line. Closing lines end at any other line, so they come first; and those that mend
 * a line, or end a section, come before xdist reads it. */
static const struct plugin *const plugins[] = {
    &results_plugin,  &sugar_plugin,   &nbval_plugin,       &instafail_plugin, &pretty_plugin,
    &xdist_plugin,    &cov_plugin,     &flaky_plugin,       &retry_plugin,     &rerunfailures_plugin,
    &subtests_plugin, &pytorch_plugin, &old_versions_plugin};

_Static_assert(COUNT_OF(plugins) <= MOST_PLUGINS, "the parser has a state for each");

bool plugins_have_header(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->is_header && plugins[i]->is_header(text))
            return true;
    return false;
}

bool plugins_start_session(struct span text)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->starts_session && plugins[i]->starts_session(text))
            return true;
    return false;
}

bool plugins_read(struct pytest *parser, struct event_sink *sink, const struct line *line)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->read && plugins[i]->read(parser, &parser->plugins[i], sink, line))
            return true;
    return false;
}

void plugins_end(struct pytest *parser, struct event_sink *sink)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->end)
            plugins[i]->end(parser, &parser->plugins[i], sink);
}

bool plugins_explain(struct span text, struct failure *failure)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->explain && plugins[i]->explain(text, failure))
            return true;
    return false;
}

bool plugins_count_retries_as(struct span word)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->retry_word && span_is(word, plugins[i]->retry_word))
            return true;
    return false;
}

bool plugins_take_word(struct span text, struct outcome *outcome)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->take_word && plugins[i]->take_word(text, outcome))
            return true;
    return false;
}
