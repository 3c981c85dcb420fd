/* Unwraps the log files of Docker's json-file driver, in which each line is a record:
 *
 *     {"log":"Ran 3 tests in 0.010s\n","stream":"stderr","time":"2025-03-04T10:11:12.123456789Z"}
 *
 * A record goes on as the line that a CRI runtime would have written for it, which the later stages know. */
#ifndef LOG_JSON_FILE_H
#define LOG_JSON_FILE_H

#include "log/splitter.h"

struct json_file {
    struct splitter splitter; /* for the text of the records; its `next` takes the other lines too */
    const struct piece_context *context;
    bool is_recognised;
    struct buffer line;
};

void json_file_read(void *stage, const struct piece *piece);
void json_file_free(struct json_file *file);

#endif
