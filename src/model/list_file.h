/* A list that an option names, read as people save it. Lists may have been joined, so a byte order mark anywhere
 * is where another one starts. */
#ifndef MODEL_LIST_FILE_H
#define MODEL_LIST_FILE_H

#include "base/buffer.h"

struct list_file {
    struct buffer bytes;
    struct decoder *decoder;
    struct span rest; /* valid UTF-8 */
    struct span rest_of_line;
    size_t line; /* of the latest entry */
    struct buffer *problem;
};

/* False, with the cause in `problem`, if the file cannot be read or is not text. Close it either way. */
bool list_file_open(struct list_file *file, const char *path, struct buffer *problem);

/* `text` without the blanks, line ends and byte order marks at its start. */
struct span list_file_past_blanks(struct span text);

/* Takes the next line that is not blank, without the blanks around it. */
bool list_file_next(struct list_file *file, struct span *entry);

/* Says what is wrong with file->line, and returns false. */
bool list_file_reject(const struct list_file *file, const char *cause);

void list_file_close(struct list_file *file);

#endif
