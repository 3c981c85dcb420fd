#include "os/replace.h"

#include "os/windows/win32.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { NAMES_TO_TRY = 1000, MOVES_TO_TRY = 20, PAUSE_MILLISECONDS = 50 };

char *follow_links(const char *path)
{
    const DWORD attributes = GetFileAttributesA(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return _strdup(path);
    HANDLE file =
        CreateFileA(path, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, OPEN_ALWAYS, 0, NULL);
    if (file == INVALID_HANDLE_VALUE) {
        note_last_error();
        return NULL;
    }
    const DWORD size = GetFinalPathNameByHandleA(file, NULL, 0, 0) + 1;
    char *target = malloc(size);
    if (target && !GetFinalPathNameByHandleA(file, target, size, 0)) {
        note_last_error();
        free(target);
        target = NULL;
    }
    CloseHandle(file);
    return target;
}

/* A new file has the permissions that its folder hands down. */
int create_temporary(char *path, const char *target)
{
    (void)target;
    static unsigned long created;
    char *const suffix = path + strlen(path) - strlen("XXXXXX");
    int descriptor = -1;
    errno = EEXIST;
    for (int tries = 0; tries < NAMES_TO_TRY && descriptor < 0 && errno == EEXIST; tries++) {
        snprintf(suffix, sizeof "XXXXXX", "%06lx", (GetCurrentProcessId() * 1021 + created++) & 0xFFFFFF);
        descriptor = _open(path, _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    }
    return descriptor;
}

/* A file that another program has open cannot be replaced, and virus scanners open each new one for a moment. */
bool replace_file(const char *temporary, const char *target)
{
    for (int tries = 1; !MoveFileExA(temporary, target, MOVEFILE_REPLACE_EXISTING); tries++) {
        note_last_error();
        if (errno != EACCES || tries == MOVES_TO_TRY)
            return false;
        Sleep(PAUSE_MILLISECONDS);
    }
    return true;
}
