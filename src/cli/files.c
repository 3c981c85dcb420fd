#include "cli/files.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *base_name(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_beside(const char *path, const char *name)
{
    const char *const slash = name[0] == '/' ? NULL : strrchr(path, '/');
    const int folder = slash ? (int)(slash - path) + 1 : 0;
    const size_t size = (size_t)folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder, path, name);
    return joined;
}

bool is_same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

bool descriptor_is(int descriptor, const struct stat *file)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && is_same_file(&status, file);
}

bool shares_standard_error(int descriptor)
{
    struct stat status;
    return fstat(STDERR_FILENO, &status) == 0 && descriptor_is(descriptor, &status);
}

void reserve_standard_descriptors(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        int ends[2];
        if (fcntl(descriptor, F_GETFD) >= 0 || pipe(ends) != 0)
            continue;
        /* The wrong end of a pipe, which takes the lowest free number: this one. */
        if (descriptor == STDIN_FILENO)
            dup2(ends[1], descriptor);
        close(ends[1]);
        fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    }
}
