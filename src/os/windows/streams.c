#include "os/streams.h"

#include "os/timer.h"
#include "os/windows/console_events.h"
#include "os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

/* An anonymous pipe cannot be waited for, only looked at. */
enum { POLL_MILLISECONDS = 2 };

static bool has_input(HANDLE handle)
{
    DWORD waiting = 0;
    if (GetFileType(handle) == FILE_TYPE_PIPE)
        return !PeekNamedPipe(handle, NULL, 0, NULL, &waiting, NULL) || waiting;
    return !GetNumberOfConsoleInputEvents(handle, &waiting) || waiting;
}

enum stream_state stream_await_input(int descriptor, int milliseconds)
{
    const int events = console_event_count();
    const double deadline = monotonic_time() + milliseconds / 1000.0;
    for (int looks = 0; !has_input(handle_of(descriptor)); looks++) {
        if (console_event_count() != events)
            return STREAM_INTERRUPTED;
        if (monotonic_time() >= deadline)
            return STREAM_QUIET;
        /* A busy writer refills a small pipe far sooner than the shortest sleep ends. */
        Sleep(looks < 200 ? 0 : POLL_MILLISECONDS);
    }
    return STREAM_READY;
}

/* A write cannot be cut short, so another thread makes it. The caller offers the same bytes until it hears of them. */
static struct {
    HANDLE done;
    HANDLE target; /* NULL between writes */
    char bytes[65536];
    DWORD size;
    DWORD error;
} writing;

static DWORD WINAPI write_bytes(void *unused)
{
    (void)unused;
    writing.error = WriteFile(writing.target, writing.bytes, writing.size, &writing.size, NULL) ? 0 : GetLastError();
    SetEvent(writing.done);
    return 0;
}

static bool start_writing(int descriptor, const void *bytes, size_t size)
{
    writing.size = (DWORD)(size < sizeof writing.bytes ? size : sizeof writing.bytes);
    memcpy(writing.bytes, bytes, writing.size);
    writing.done = writing.done ? writing.done : CreateEventA(NULL, FALSE, FALSE, NULL);
    /* A handle of its own, since stream_discard may close the descriptor under it. */
    HANDLE self = GetCurrentProcess();
    return (writing.done &&
            DuplicateHandle(self, handle_of(descriptor), self, &writing.target, 0, FALSE, DUPLICATE_SAME_ACCESS) &&
            QueueUserWorkItem(write_bytes, NULL, WT_EXECUTELONGFUNCTION)) ||
           note_last_error();
}

ptrdiff_t stream_write_some(int descriptor, const void *bytes, size_t size)
{
    if (!size)
        return 0;
    if (!writing.target && !start_writing(descriptor, bytes, size))
        return -1;
    if (WaitForSingleObject(writing.done, TICK_MILLISECONDS) != WAIT_OBJECT_0)
        return 0;
    CloseHandle(writing.target);
    writing.target = NULL;
    SetLastError(writing.error);
    return !writing.error || note_last_error() ? (ptrdiff_t)writing.size : -1;
}

void stream_discard(int descriptor)
{
    const int nowhere = _open("NUL", _O_WRONLY | _O_NOINHERIT);
    if (nowhere < 0)
        return;
    _dup2(nowhere, descriptor);
    _close(nowhere);
}
