#include "os/replace.h"

#include "os/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
char *follow_links(const char *path)
{
    char *current = strdup(path);
    char link[4096];
    ssize_t length = 0;
    for (int depth = 0; current && (length = readlink(current, link, sizeof link - 1)) > 0; depth++) {
        link[length] = '\0';
        char *next = depth < MOST_LINKS ? path_beside(current, link) : NULL;
        free(current);
        current = next;
        errno = depth < MOST_LINKS ? errno : ELOOP;
    }
    return current;
}

static mode_t default_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

int create_temporary(char *path, const char *target)
{
    const int descriptor = mkstemp(path);
    if (descriptor < 0)
        return -1;
    struct stat status;
    fchmod(descriptor, stat(target, &status) == 0 ? status.st_mode & 0777 : default_mode());
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    return descriptor;
}

bool replace_file(const char *temporary, const char *target)
{
    return rename(temporary, target) == 0;
}
