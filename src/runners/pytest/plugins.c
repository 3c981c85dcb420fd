#include "runners/pytest/plugins.h"

#include "base/memory.h"

static const struct plugin *const plugins[] = {&xdist_plugin, &cov_plugin, &rerunfailures_plugin, &subtests_plugin,
                                               &pytorch_plugin};

_Static_assert(COUNT_OF(plugins) <= MOST_PLUGINS, "the parser has a word of state for each");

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

bool plugins_take_word(struct span text, struct outcome *outcome)
{
    for (size_t i = 0; i < COUNT_OF(plugins); i++)
        if (plugins[i]->take_word && plugins[i]->take_word(text, outcome))
            return true;
    return false;
}
