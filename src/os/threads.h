/* Threads, and a lock that they can wait on. Where a system has none, nothing here can be made. */
#ifndef OS_THREADS_H
#define OS_THREADS_H

#include <stddef.h>

enum { THREAD_STACK_SIZE = 4 << 20 };

/* Of those that this process may use; at least 1. */
size_t processor_count(void);

/* NULL on failure. Signals go to the other threads. */
struct thread *thread_start(void (*run)(void *user), void *user);

/* Waits for its end, and frees it. */
void thread_join(struct thread *thread);

/* NULL on failure. */
struct lock *lock_new(void);

void lock_acquire(struct lock *lock);
void lock_release(struct lock *lock);

/* Releases the lock until lock_notify wakes all who wait. It may also return for no reason. */
void lock_wait(struct lock *lock);
void lock_notify(struct lock *lock);

void lock_free(struct lock *lock);

#endif
