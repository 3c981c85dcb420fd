/* Looking at files and folders. Paths are UTF-8 on Windows too. A function that fails sets errno. */
#ifndef OS_FILES_H
#define OS_FILES_H

#include <stdbool.h>
#include <stdint.h>

enum file_kind { KIND_REGULAR, KIND_FOLDER, KIND_OTHER };

struct file_status {
    enum file_kind kind;
    uint64_t size;
    uint64_t identity[2]; /* the same by whatever name or descriptor the file is reached */
};

/* Follows links. */
bool path_status(const char *path, struct file_status *status);

bool descriptor_status(int descriptor, struct file_status *status);

static inline bool is_same_file(const struct file_status *a, const struct file_status *b)
{
    return a->identity[0] == b->identity[0] && a->identity[1] == b->identity[1];
}

/* A descriptor that gives the file's bytes as they are and that no child inherits, or -1. */
int open_to_read(const char *path);

/* One that no child inherits, or -1. */
int descriptor_duplicate(int descriptor);

/* NULL on failure. */
struct folder *folder_open(const char *path);

/* The next name other than . and .., in no order, which lasts until the next call. NULL after the last. */
const char *folder_next(struct folder *folder);

void folder_close(struct folder *folder);

#endif
