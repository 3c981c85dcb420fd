/* WASI has no threads, so no lock is ever made, and what takes one is never called. */
#include "os/threads.h"

size_t processor_count(void)
{
    return 1;
}

struct thread *thread_start(void (*run)(void *user), void *user)
{
    (void)run;
    (void)user;
    return NULL;
}

void thread_join(struct thread *thread)
{
    (void)thread;
}

struct lock *lock_new(void)
{
    return NULL;
}

void lock_acquire(struct lock *lock)
{
    (void)lock;
}

void lock_release(struct lock *lock)
{
    (void)lock;
}

void lock_wait(struct lock *lock)
{
    (void)lock;
}

void lock_notify(struct lock *lock)
{
    (void)lock;
}

void lock_free(struct lock *lock)
{
    (void)lock;
}
