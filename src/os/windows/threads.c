#include "os/threads.h"

#include "os/windows/win32.h"

#include <process.h>
#include <stdlib.h>

struct thread {
    HANDLE handle;
    void (*run)(void *user);
    void *user;
};

struct lock {
    SRWLOCK mutex;
    CONDITION_VARIABLE change;
};

size_t processor_count(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    return system.dwNumberOfProcessors;
}

static unsigned __stdcall run_thread(void *user)
{
    const struct thread *thread = user;
    thread->run(thread->user);
    return 0;
}

struct thread *thread_start(void (*run)(void *user), void *user)
{
    struct thread *thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (struct thread){.run = run, .user = user};
    thread->handle =
        (HANDLE)_beginthreadex(NULL, THREAD_STACK_SIZE, run_thread, thread, STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    if (thread->handle)
        return thread;
    free(thread);
    return NULL;
}

void thread_join(struct thread *thread)
{
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
    free(thread);
}

struct lock *lock_new(void)
{
    struct lock *lock = malloc(sizeof *lock);
    if (lock)
        *lock = (struct lock){SRWLOCK_INIT, CONDITION_VARIABLE_INIT};
    return lock;
}

void lock_acquire(struct lock *lock)
{
    AcquireSRWLockExclusive(&lock->mutex);
}

void lock_release(struct lock *lock)
{
    ReleaseSRWLockExclusive(&lock->mutex);
}

void lock_wait(struct lock *lock)
{
    SleepConditionVariableSRW(&lock->change, &lock->mutex, INFINITE, 0);
}

void lock_notify(struct lock *lock)
{
    WakeAllConditionVariable(&lock->change);
}

void lock_free(struct lock *lock)
{
    free(lock);
}
