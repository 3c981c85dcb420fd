#include "os/process.h"

#include "os/files.h"
#include "os/windows/win32.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAMES_TO_TRY = 100 };

/* On Windows each user has a folder for temporary files that others cannot read, and this inherits that. */
char *private_folder_new(void)
{
    char parent[3 * MAX_PATH];
    if (!GetTempPathA(sizeof parent, parent)) {
        note_last_error();
        return NULL;
    }
    const size_t size = strlen(parent) + 64;
    char *path = malloc(size);
    for (unsigned tries = 0; path && tries < NAMES_TO_TRY; tries++) {
        snprintf(path, size, "%stestglean-%lx-%llx", parent, GetCurrentProcessId(), GetTickCount64() + tries);
        if (private_folder_add(path))
            return path;
        if (errno != EEXIST)
            break;
    }
    free(path);
    return NULL;
}

bool private_folder_add(const char *path)
{
    return CreateDirectoryA(path, NULL) || note_last_error();
}

void private_folder_remove(const char *path)
{
    const DWORD attributes = GetFileAttributesA(path);
    /* A link is removed, and not what it leads to. */
    struct folder *folder = (attributes & FILE_ATTRIBUTE_REPARSE_POINT) ? NULL : folder_open(path);
    for (const char *name; folder && (name = folder_next(folder));) {
        const size_t size = strlen(path) + strlen(name) + sizeof "\\";
        char *inner = malloc(size);
        if (inner && snprintf(inner, size, "%s\\%s", path, name) > 0 && !DeleteFileA(inner))
            private_folder_remove(inner);
        free(inner);
    }
    if (folder)
        folder_close(folder);
    RemoveDirectoryA(path);
}
