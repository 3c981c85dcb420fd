/* How far the command's output has come, and its latest part. */
#ifndef EXEC_OUTPUT_TAIL_H
#define EXEC_OUTPUT_TAIL_H

#include "base/buffer.h"
#include "model/arena.h"

/* A zeroed one is at the start. */
struct output_tail {
    size_t whole_lines;
    struct buffer latest;
};

/* Returns how many lines `bytes` end. */
size_t output_tail_add(struct output_tail *tail, struct span bytes);

/* The number of the last line that has begun. */
size_t output_tail_line(const struct output_tail *tail);

/* The last lines from line `first` on, and more if they are those of a crash, without colours. NULL if they are blank.
 */
const char *output_tail_keep(const struct output_tail *tail, size_t first, struct arena *arena);

void output_tail_free(struct output_tail *tail);

#endif
