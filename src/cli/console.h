/* Standard error: diagnostics, and the progress line. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "testglean.h"

#include <stdint.h>

void console_start(bool warns, bool shows_progress);

/* Says nothing more: the work is being abandoned. */
void console_silence(void);

/* Says nothing for a while. */
void console_mute(bool is_muted);

/* `subject` is a file's name, or NULL. */
void console_error(const char *subject, const char *message);
void console_usage_error(const char *format, ...) __attribute__((format(printf, 1, 2)));
tg_diagnostic_fn console_diagnostic;

/* Adds to the work done, and shows it on a terminal once the work has taken a while. */
void console_progress(size_t sources, uint64_t bytes);
void console_clear_progress(void);

#endif
