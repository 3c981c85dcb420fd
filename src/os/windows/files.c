#include "os/files.h"

#include "os/paths.h"
#include "os/windows/win32.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>

#define PIPES "\\\\.\\pipe\\"

struct folder {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    bool has_entry;
    char name[3 * MAX_PATH];
};

static bool handle_status(HANDLE handle, struct file_status *status)
{
    if (handle == INVALID_HANDLE_VALUE)
        return note_last_error();
    if (GetFileType(handle) != FILE_TYPE_DISK) {
        /* A process has one console. Other devices and pipes have no number, so each handle counts as its own. */
        DWORD mode = 0;
        *status =
            (struct file_status){KIND_OTHER, 0, {UINT64_MAX, GetConsoleMode(handle, &mode) ? 0 : (uintptr_t)handle}};
        return true;
    }
    BY_HANDLE_FILE_INFORMATION found;
    if (!GetFileInformationByHandle(handle, &found))
        return note_last_error();
    *status = (struct file_status){
        (found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) ? KIND_FOLDER : KIND_REGULAR,
        (uint64_t)found.nFileSizeHigh << 32 | found.nFileSizeLow,
        {found.dwVolumeSerialNumber, (uint64_t)found.nFileIndexHigh << 32 | found.nFileIndexLow},
    };
    return true;
}

bool path_status(const char *path, struct file_status *status)
{
    /* Opening a named pipe would use up the connection. */
    if (_strnicmp(path, PIPES, strlen(PIPES)) == 0) {
        *status = (struct file_status){KIND_OTHER, 0, {UINT64_MAX, UINT64_MAX}};
        return true;
    }
    HANDLE handle = CreateFileA(path, FILE_READ_ATTRIBUTES, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                                NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    const bool is_known = handle_status(handle, status);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return is_known;
}

bool descriptor_status(int descriptor, struct file_status *status)
{
    SetLastError(ERROR_INVALID_HANDLE);
    return handle_status(handle_of(descriptor), status);
}

int open_to_read(const char *path)
{
    return _open(path, _O_RDONLY | _O_BINARY | _O_NOINHERIT);
}

/* A child inherits only the handles that process.c lists. */
int descriptor_duplicate(int descriptor)
{
    return _dup(descriptor);
}

/* By the W functions, since a name's UTF-8 may not fit the A functions' MAX_PATH. */
struct folder *folder_open(const char *path)
{
    const size_t length = strlen(path);
    struct folder *folder = malloc(sizeof *folder);
    wchar_t *pattern = calloc(length + sizeof "\\*", sizeof *pattern);
    if (folder && pattern) {
        MultiByteToWideChar(CP_UTF8, 0, path, (int)length, pattern, (int)length);
        wcscat(pattern, length && ends_folder(path[length - 1]) ? L"*" : L"\\*");
        folder->search = FindFirstFileW(pattern, &folder->entry);
        folder->has_entry = folder->search != INVALID_HANDLE_VALUE;
        /* An empty drive lacks even . and .. */
        if (folder->has_entry || GetLastError() == ERROR_FILE_NOT_FOUND) {
            free(pattern);
            return folder;
        }
        note_last_error();
    }
    free(pattern);
    free(folder);
    return NULL;
}

const char *folder_next(struct folder *folder)
{
    while (folder->has_entry) {
        WideCharToMultiByte(CP_UTF8, 0, folder->entry.cFileName, -1, folder->name, sizeof folder->name, NULL, NULL);
        folder->has_entry = FindNextFileW(folder->search, &folder->entry);
        if (strcmp(folder->name, ".") != 0 && strcmp(folder->name, "..") != 0)
            return folder->name;
    }
    return NULL;
}

void folder_close(struct folder *folder)
{
    if (folder->search != INVALID_HANDLE_VALUE)
        FindClose(folder->search);
    free(folder);
}
