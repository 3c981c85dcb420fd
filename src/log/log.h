/* Text in, clean lines out: the text is unflattened and split; then each piece passes json_file, powershell, rejoin,
 * escapes, terminal and learner on its way to the router. */
#ifndef LOG_LOG_H
#define LOG_LOG_H

#include "log/line.h"
#include "model/options.h"

struct log;

/* All three must outlive the log. NULL when memory runs out. */
struct log *log_new(const char *source, const tg_options *options, const struct line_sink *sink);

/* Lets the log learn prefixes, rejoin wrapped lines and see that a run goes on. Call it before the first text. */
void log_use_anchors(struct log *log, anchor_finder *find_anchor);

/* `text` is valid UTF-8, cut anywhere. */
void log_feed(struct log *log, struct span text);

/* Delivers what is held back and closes every stream. TG_ERROR_INPUT, with a diagnostic, if the user's own prefix
 * could not be applied. */
enum tg_error log_finish(struct log *log);

void log_free(struct log *log);

#endif
