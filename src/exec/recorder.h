/* The private folder, with the Python files of the recorder in it. */
#ifndef EXEC_RECORDER_H
#define EXEC_RECORDER_H

#include "base/buffer.h"

/* Returns the folder, or NULL with errno set. */
char *recorder_install(void);

/* Removes and frees it. It may be NULL. */
void recorder_remove(char *folder);

/* Our PYTHONPATH with the folder in front. */
void recorder_python_path(struct buffer *out, const char *folder);

/* Tells the recorder that the command is being run again, and whether an earlier run died. */
void recorder_mark_rerun(const char *folder, bool is_after_death);

/* False with errno set. */
bool write_whole_file(const char *path, struct span contents);

#endif
