#include "os/standard_streams.h"

#include "os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { CONSOLE_BUFFER_SIZE = 1 << 16 };

/* The console outlives the program, so it is put back as it was. */
static struct {
    UINT code_page;
    HANDLE handle;
    DWORD mode;
} console;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleMode(console.handle, console.mode);
    SetConsoleOutputCP(console.code_page);
}

void streams_prepare(void)
{
    _set_fmode(_O_BINARY);
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        _setmode(descriptor, _O_BINARY);
        if (descriptor != STDIN_FILENO && !console.handle && GetConsoleMode(handle_of(descriptor), &console.mode))
            console.handle = handle_of(descriptor);
    }
    if (!console.handle)
        return;
    /* Without a buffer, the bytes of one character may reach the console one by one. */
    setvbuf(stdout, NULL, _IOFBF, CONSOLE_BUFFER_SIZE);
    console.code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(console.handle, console.mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    atexit(restore_console);
}

/* isatty says yes to NUL too. */
bool stream_is_terminal(int descriptor)
{
    DWORD mode = 0;
    return GetConsoleMode(handle_of(descriptor), &mode) &&
           (descriptor == STDIN_FILENO || (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING));
}

unsigned stream_columns(int descriptor)
{
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(handle_of(descriptor), &screen))
        return 0;
    return (unsigned)(screen.srWindow.Right - screen.srWindow.Left + 1);
}
