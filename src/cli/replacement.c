#include "cli/replacement.h"

#include "cli/files.h"
#include "os/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path)
{
    char *current = strdup(path);
    char link[4096];
    ssize_t length = 0;
    for (int depth = 0; current && (length = readlink(current, link, sizeof link - 1)) > 0; depth++) {
        link[length] = '\0';
        char *next = depth < 40 ? path_beside(current, link) : NULL;
        free(current);
        current = next;
        errno = depth < 40 ? errno : ELOOP;
    }
    return current;
}

static mode_t default_mode(void)
{
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static void discard(struct replacement *replacement)
{
    free(replacement->target);
    free(replacement->temporary);
    free(replacement);
}

FILE *replacement_open(const char *path, struct replacement **pending)
{
    struct stat status;
    const bool exists = stat(path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode))
        return fopen(path, "w");
    struct replacement *replacement = calloc(1, sizeof *replacement);
    if (!replacement)
        return NULL;
    signals_defer();
    replacement->target = follow_links(path);
    replacement->temporary = replacement->target ? path_beside(replacement->target, ".testglean-XXXXXX") : NULL;
    const int descriptor = replacement->temporary ? mkstemp(replacement->temporary) : -1;
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (stream) {
        fchmod(descriptor, exists ? status.st_mode & 0777 : default_mode());
        replacement->next = *pending;
        *pending = replacement;
        return stream;
    }
    const int cause = errno;
    if (descriptor >= 0) {
        close(descriptor);
        unlink(replacement->temporary);
    }
    discard(replacement);
    errno = cause;
    return NULL;
}

bool replacement_finish(struct replacement **pending, bool keep)
{
    int cause = 0;
    while (*pending) {
        struct replacement *replacement = *pending;
        *pending = replacement->next;
        if (keep && !cause && rename(replacement->temporary, replacement->target) != 0)
            cause = errno;
        if (!keep || cause)
            unlink(replacement->temporary);
        discard(replacement);
    }
    errno = cause;
    return !cause;
}

bool replacement_is_possible(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (access(path, F_OK) == 0)
        return access(path, W_OK) == 0;
    char *folder = path_beside(path, ".");
    const bool is_writable = folder && access(folder, W_OK) == 0;
    const int cause = errno;
    free(folder);
    errno = cause;
    return is_writable;
}
