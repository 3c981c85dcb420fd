#include "os/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

static struct file_status status_of(const struct stat *found)
{
    const enum file_kind kind = S_ISREG(found->st_mode)   ? KIND_REGULAR
                                : S_ISDIR(found->st_mode) ? KIND_FOLDER
                                                          : KIND_OTHER;
    return (struct file_status){kind, (uint64_t)found->st_size, {(uint64_t)found->st_dev, found->st_ino}};
}

bool path_status(const char *path, struct file_status *status)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *status = status_of(&found);
    return true;
}

bool descriptor_status(int descriptor, struct file_status *status)
{
    struct stat found;
    if (fstat(descriptor, &found) != 0)
        return false;
    *status = status_of(&found);
    return true;
}

int open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int descriptor_duplicate(int descriptor)
{
#ifdef __wasi__
    (void)descriptor;
    return -1;
#else
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
#endif
}

struct folder *folder_open(const char *path)
{
    return (struct folder *)opendir(path);
}

const char *folder_next(struct folder *folder)
{
    for (const struct dirent *entry; (entry = readdir((DIR *)folder));)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            return entry->d_name;
    return NULL;
}

void folder_close(struct folder *folder)
{
    closedir((DIR *)folder);
}
