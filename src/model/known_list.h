/* The entries of --known. */
#ifndef MODEL_KNOWN_LIST_H
#define MODEL_KNOWN_LIST_H

#include "base/buffer.h"
#include "base/table.h"
#include "model/arena.h"

struct known_entry {
    const char *text;
    const char *file;
    size_t line;
    size_t index;                     /* in the list */
    struct span head;                 /* before the first "*" */
    struct span tail;                 /* after the last */
    struct known_entry *next_pattern; /* among those with a "*" */
};

struct known_list {
    struct known_entry **entries; /* in order, without repeats */
    size_t count;
    size_t capacity;
    struct table by_text; /* to an index */
    struct known_entry *patterns;
    struct arena arena;
};

/* Adds a file to *list, which is made if it is NULL. False, with the cause in `problem`, for a bad file. */
bool known_list_read(struct known_list **list, const char *path, struct buffer *problem);

void known_list_free(struct known_list *list);

#endif
