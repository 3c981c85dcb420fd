#include "cli/replacement.h"

#include "cli/files.h"
#include "os/replace.h"
#include "os/signals.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

static void discard(struct replacement *replacement)
{
    free(replacement->target);
    free(replacement->temporary);
    free(replacement);
}

FILE *replacement_open(const char *path, struct replacement **pending)
{
    struct file_status status;
    if (path_status(path, &status) && status.kind != KIND_REGULAR)
        return fopen(path, "w");
    struct replacement *replacement = calloc(1, sizeof *replacement);
    if (!replacement)
        return NULL;
    signals_defer();
    replacement->target = follow_links(path);
    replacement->temporary = replacement->target ? path_beside(replacement->target, ".testglean-XXXXXX") : NULL;
    const int descriptor = replacement->temporary ? create_temporary(replacement->temporary, replacement->target) : -1;
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (stream) {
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
        if (keep && !cause && !replace_file(replacement->temporary, replacement->target))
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
    struct file_status status;
    if (path_status(path, &status) && status.kind == KIND_FOLDER) {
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
