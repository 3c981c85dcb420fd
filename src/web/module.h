/* What the WebAssembly module exports to worker.js. An instance reads one set of inputs, and is then thrown away.
 * Output goes to stdout. Each diagnostic goes to stderr as four fields that end in NUL: "warning" or "error", the
 * source, the line and the message. */
#ifndef WEB_MODULE_H
#define WEB_MODULE_H

#include "testglean.h"

/* Before anything else. `max_input` is as the option of that name. */
enum tg_error web_start(const char *max_input);

/* Adds a file or folder to the report, or to the history, as the command would. */
enum tg_error web_read(const char *path, bool is_history);

/* In the report so far. */
size_t web_source_count(void);
size_t web_run_count(void);

enum tg_error web_write(const char *format_name, bool is_history);

#endif
