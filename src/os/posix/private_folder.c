#include "os/process.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_OPEN_FOLDERS = 8 };

char *private_folder_new(void)
{
    static const char name[] = "/testglean-XXXXXX";
    const char *const chosen = getenv("TMPDIR");
    char *parent = realpath(chosen && *chosen ? chosen : "/tmp", NULL);
    const size_t size = parent ? strlen(parent) + sizeof name : 0;
    char *path = parent ? malloc(size) : NULL;
    if (path)
        snprintf(path, size, "%s%s", parent, name);
    const bool is_made = path && mkdtemp(path);
    const int cause = errno;
    free(parent);
    if (is_made)
        return path;
    free(path);
    errno = cause;
    return NULL;
}

bool private_folder_add(const char *path)
{
    return mkdir(path, S_IRWXU) == 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

void private_folder_remove(const char *path)
{
    nftw(path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
