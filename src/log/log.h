/* Text in, clean lines out: the text is unflattened and split; then each piece passes json_file, powershell, rejoin,
 * escapes, terminal and learner on its way to the router. */
#ifndef LOG_LOG_H
#define LOG_LOG_H

#include "log/line.h"
#include "model/options.h"

struct log;

/* All three must outlive the log. Without options it has no prefix of the user's, and warns of nothing. NULL when
 * memory runs out. */
struct log *log_new(const char *source, const tg_options *options, const struct line_sink *sink);

/* `text` is cut anywhere. */
void log_feed(struct log *log, struct span text);

/* For a line that is clean already, but may still have a prefix. */
void log_feed_line(struct log *log, const struct line *line);

/* Delivers what is held back, and closes every stream with `end` or a graver one. */
void log_finish(struct log *log, const struct stream_end *end);

void log_free(struct log *log);

#endif
