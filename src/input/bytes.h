/* A source of bytes whose start can be looked at before it is read, a pipe's too. */
#ifndef INPUT_BYTES_H
#define INPUT_BYTES_H

#include "base/buffer.h"

struct bytes {
    /* Lends the next block, which is empty at the end. On failure it is empty, and *problem says why. */
    struct span (*produce)(void *producer, const char **problem);
    void *producer;
    const char *problem; /* the first failure */
    struct buffer head;
    bool head_given;
    bool ended;
};

/* The bytes by which a kind of file is known. */
struct magic {
    size_t offset;
    struct span bytes;
};

/* Call these two before bytes_next. The first gives the first `length` bytes, or all if there are fewer. */
struct span bytes_peek(struct bytes *bytes, size_t length);
bool bytes_have_magic(struct bytes *bytes, struct magic magic);

/* The next block, good until the next call; empty at the end or after a failure. */
struct span bytes_next(struct bytes *bytes);

void bytes_free(struct bytes *bytes);

#endif
