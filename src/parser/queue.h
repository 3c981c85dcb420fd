/* Tasks that any thread may prepare, and that the calling thread finishes in their order. */
#ifndef PARSER_QUEUE_H
#define PARSER_QUEUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct task {
    /* Optional work, which a task may never get. Returns how many bytes it has read. */
    uint64_t (*prepare)(struct task *task);
    /* Also frees the task. It must not add to the same queue. */
    void (*finish)(struct task *task);
    uint64_t bytes; /* that it holds, or has read; they limit how far ahead the queue runs */
    bool is_prepared;
    struct task *next;
};

/* For `jobs` threads, the caller's included, which start as they are needed. NULL for one job, and where there are no
 * threads: each task is then finished as it is added. */
struct queue *queue_new(size_t jobs);

/* First finishes as many of the earlier tasks as it takes to make room. */
void queue_add(struct queue *queue, struct task *task);

void queue_finish_all(struct queue *queue);

/* For an empty queue. */
void queue_free(struct queue *queue);

#endif
