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
    struct known_entry *next_pattern; /* among those that are filed under the same piece */
    size_t patterns;                  /* from this one to the last of them */
};

struct known_list {
    struct known_entry **entries; /* in order, without repeats */
    size_t count;
    size_t capacity;
    struct table by_text; /* to an index */
    /* Each entry with a "*" is filed under one piece of its fixed text, so that an id meets few that cannot fit. */
    struct table by_piece;  /* to the index of the first */
    unsigned piece_lengths; /* a bit for each */
    struct arena arena;
};

/* Adds a file to *list, which is made if it is NULL. False, with the cause in `problem`, for a bad file. */
bool known_list_read(struct known_list **list, const char *path, struct buffer *problem);

/* Calls `visit` for each entry with a "*" that fits `id`, perhaps more than once, until it returns true. */
bool known_list_match(const struct known_list *list, const char *id,
                      bool (*visit)(void *user, const struct known_entry *entry), void *user);

void known_list_free(struct known_list *list);

#endif
