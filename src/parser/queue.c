#include "parser/queue.h"

#include "base/memory.h"
#include "os/threads.h"

#include <stdlib.h>

/* Each job may have one task of any size. Further ones keep it busy while a slow one holds up the rest. */
enum { MOST_JOBS = 256, TASKS_FOR_A_JOB = 16, MOST_BYTES_AHEAD = 32 << 20 };

struct queue {
    struct lock *lock; /* for all that follows, and for the fields of the tasks */
    size_t jobs;
    struct task *oldest;
    struct task *newest;
    struct task *unstarted; /* the first that no thread has taken, or NULL */
    size_t count;
    size_t started;
    uint64_t bytes;
    bool is_closed;
    size_t thread_count;
    struct thread *threads[];
};

struct queue *queue_new(size_t jobs)
{
    struct lock *lock = jobs > 1 ? lock_new() : NULL;
    if (!lock)
        return NULL;
    if (jobs > MOST_JOBS)
        jobs = MOST_JOBS;
    struct queue *queue = memory_new(1, sizeof *queue + jobs * sizeof(struct thread *));
    if (queue) {
        queue->lock = lock;
        queue->jobs = jobs;
    } else {
        lock_free(lock);
    }
    return queue;
}

static bool has_room_after(const struct queue *queue, size_t tasks)
{
    return tasks < queue->jobs || (tasks < queue->jobs * TASKS_FOR_A_JOB && queue->bytes < MOST_BYTES_AHEAD);
}

/* Called with the lock. Returns when something may have changed. */
static void prepare_or_wait(struct queue *queue)
{
    struct task *task = queue->unstarted;
    if (!task || !has_room_after(queue, queue->started)) {
        lock_wait(queue->lock);
        return;
    }
    queue->unstarted = task->next;
    queue->started++;
    lock_release(queue->lock);
    const uint64_t bytes = task->prepare(task);
    lock_acquire(queue->lock);
    task->is_prepared = true;
    task->bytes += bytes;
    queue->bytes += bytes;
    lock_notify(queue->lock);
}

static void work(void *user)
{
    struct queue *queue = user;
    lock_acquire(queue->lock);
    while (!queue->is_closed)
        prepare_or_wait(queue);
    lock_release(queue->lock);
}

/* Called with the lock. A task that no thread has taken is finished unprepared, and keeps its place until then. */
static void finish_oldest(struct queue *queue)
{
    struct task *task = queue->oldest;
    if (task == queue->unstarted) {
        queue->unstarted = task->next;
        queue->started++;
    } else {
        while (!task->is_prepared)
            prepare_or_wait(queue);
    }
    queue->oldest = task->next;
    const uint64_t bytes = task->bytes;
    lock_release(queue->lock);
    task->finish(task);
    lock_acquire(queue->lock);
    queue->count--;
    queue->started--;
    queue->bytes -= bytes;
    lock_notify(queue->lock);
}

void queue_add(struct queue *queue, struct task *task)
{
    if (!queue) {
        task->finish(task);
        return;
    }
    lock_acquire(queue->lock);
    while (!has_room_after(queue, queue->count))
        finish_oldest(queue);
    *(queue->oldest ? &queue->newest->next : &queue->oldest) = task;
    queue->newest = task;
    if (!queue->unstarted)
        queue->unstarted = task;
    queue->bytes += task->bytes;
    if (queue->count++ > queue->thread_count && queue->thread_count + 1 < queue->jobs) {
        queue->threads[queue->thread_count] = thread_start(work, queue);
        queue->thread_count += queue->threads[queue->thread_count] != NULL;
    }
    lock_notify(queue->lock);
    lock_release(queue->lock);
}

void queue_finish_all(struct queue *queue)
{
    if (!queue)
        return;
    lock_acquire(queue->lock);
    while (queue->oldest)
        finish_oldest(queue);
    lock_release(queue->lock);
}

void queue_free(struct queue *queue)
{
    if (!queue)
        return;
    lock_acquire(queue->lock);
    queue->is_closed = true;
    lock_notify(queue->lock);
    lock_release(queue->lock);
    for (size_t i = 0; i < queue->thread_count; i++)
        thread_join(queue->threads[i]);
    lock_free(queue->lock);
    free(queue);
}
