/* What the files of this folder share. The manifest makes UTF-8 the process's code page, so arguments, variables and
 * the paths that the C library and the A functions take are all UTF-8. */
#ifndef OS_WINDOWS_WIN32_H
#define OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

/* INVALID_HANDLE_VALUE if the descriptor is closed. */
HANDLE handle_of(int descriptor);

/* Sets errno from GetLastError, and returns false. */
bool note_last_error(void);

#endif
