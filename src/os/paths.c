#include "os/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool ends_folder(char c)
{
#ifdef _WIN32
    return c == '/' || c == '\\' || c == ':';
#else
    return c == '/';
#endif
}

const char *base_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !ends_folder(name[-1]))
        name--;
    return name;
}

char *path_beside(const char *path, const char *name)
{
    const int folder = name[0] == '/' ? 0 : (int)(base_name(path) - path);
    const size_t size = (size_t)folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined)
        snprintf(joined, size, "%.*s%s", folder, path, name);
    return joined;
}
