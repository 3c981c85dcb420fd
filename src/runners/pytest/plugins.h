/* What plugins and old versions print, and today's pytest does not. Each has a file in plugins/. */
#ifndef RUNNERS_PYTEST_PLUGINS_H
#define RUNNERS_PYTEST_PLUGINS_H

#include "runners/pytest/outcome.h"
#include "runners/pytest/state.h"

/* Any of these may be NULL. Each starts with a cheap test of its own. */
struct plugin {
    /* Whether the line stands for pytest's header. */
    bool (*is_header)(struct span text);
    /* Whether the line is enough to start a session. */
    bool (*starts_session)(struct span text);
    /* Sees each line of a session before pytest's own rules do. Returns whether the line was its own. */
    bool (*read)(struct pytest *parser, struct plugin_state *state, struct event_sink *sink, const struct line *line);
    /* Emits what it holds back, since the session is being ended. */
    void (*end)(struct pytest *parser, struct plugin_state *state, struct event_sink *sink);
    /* Reads a status word of its own at the start of `text`, and sets `after`. */
    bool (*take_word)(struct span text, struct outcome *outcome);
    /* Reads the text of a section, if it has a form of its own. */
    bool (*explain)(struct span text, struct failure *failure);
    /* What the closing line calls its retries. */
    const char *retry_word;
};

bool plugins_have_header(struct span text);
bool plugins_start_session(struct span text);
bool plugins_read(struct pytest *parser, struct event_sink *sink, const struct line *line);
void plugins_end(struct pytest *parser, struct event_sink *sink);
bool plugins_take_word(struct span text, struct outcome *outcome);
bool plugins_explain(struct span text, struct failure *failure);
bool plugins_count_retries_as(struct span word);

#endif
