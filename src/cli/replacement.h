/* A regular file that is replaced whole or not at all: written beside its place, then renamed into it. */
#ifndef CLI_REPLACEMENT_H
#define CLI_REPLACEMENT_H

#include <stdbool.h>
#include <stdio.h>

struct replacement {
    char *target; /* with links resolved */
    char *temporary;
    struct replacement *next;
};

/* Opens `path` for writing, and adds it to *pending unless it is a device or pipe, which is written directly. NULL
 * with errno set on failure. */
FILE *replacement_open(const char *path, struct replacement **pending);

/* Moves every file into place, or with `keep` false removes them. Their streams are closed already. False with errno
 * set if a move failed. */
bool replacement_finish(struct replacement **pending, bool keep);

/* Whether replacement_open is likely to succeed; if not, errno says why. */
bool replacement_is_possible(const char *path);

#endif
