/* JSON values, written straight to a buffer: building a jansson object for each test costs five times as much. */
#ifndef WRITE_JSON_H
#define WRITE_JSON_H

#include "base/buffer.h"

/* A string, or null for NULL. DEL, the C1 controls and the bracket of a CI command are escaped too, so that the text
 * is safe on a terminal and in a CI job's console. */
void json_add_text(struct buffer *out, const char *text);

/* A number with a decimal point, to the nanosecond; null if negative. */
void json_add_seconds(struct buffer *out, double seconds);

/* A line number; null for 0. */
void json_add_line(struct buffer *out, size_t line);

#endif
