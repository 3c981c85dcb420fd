#include "exec/recorder.h"

#include "base/memory.h"
#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#define PACKAGE "_testglean_recorder"

static const unsigned char sitecustomize[] = {
#include "exec/recorder/sitecustomize.py.inc"
};

static const unsigned char package[] = {
#include "exec/recorder/_testglean_recorder/__init__.py.inc"
};

static const unsigned char notes[] = {
#include "exec/recorder/_testglean_recorder/notes.py.inc"
};

static const unsigned char for_pytest[] = {
#include "exec/recorder/_testglean_recorder/for_pytest.py.inc"
};

static const unsigned char for_unittest[] = {
#include "exec/recorder/_testglean_recorder/for_unittest.py.inc"
};

static const unsigned char for_tools[] = {
#include "exec/recorder/_testglean_recorder/for_tools.py.inc"
};

static const struct {
    const char *name;
    const unsigned char *text;
} files[] = {
    {"sitecustomize.py", sitecustomize},
    {PACKAGE "/__init__.py", package},
    {PACKAGE "/notes.py", notes},
    {PACKAGE "/for_pytest.py", for_pytest},
    {PACKAGE "/for_unittest.py", for_unittest},
    {PACKAGE "/for_tools.py", for_tools},
};

bool write_whole_file(const char *path, struct span contents)
{
    FILE *stream = fopen(path, "wb");
    if (!stream)
        return false;
    const bool is_written = !contents.length || fwrite(contents.start, contents.length, 1, stream) == 1;
    return fclose(stream) == 0 && is_written;
}

static const char *path_in(struct buffer *path, const char *folder, const char *name)
{
    path->length = 0;
    buffer_format(path, "%s/%s", folder, name);
    return buffer_text(path);
}

char *recorder_install(void)
{
    char *folder = private_folder_new();
    if (!folder)
        return NULL;
    struct buffer path = {0};
    /* PYTHONPATH has no way to quote its separator. */
    errno = EINVAL;
    bool is_whole = !strchr(folder, path_list_separator) && private_folder_add(path_in(&path, folder, PACKAGE));
    for (size_t i = 0; is_whole && i < COUNT_OF(files); i++)
        is_whole = write_whole_file(path_in(&path, folder, files[i].name), span_of((const char *)files[i].text));
    const int cause = errno;
    buffer_free(&path);
    if (is_whole)
        return folder;
    recorder_remove(folder);
    errno = cause;
    return NULL;
}

void recorder_remove(char *folder)
{
    if (folder)
        private_folder_remove(folder);
    free(folder);
}

void recorder_python_path(struct buffer *out, const char *folder)
{
    const char *const present = getenv("PYTHONPATH");
    buffer_set(out, span_of(folder));
    if (present && *present)
        buffer_format(out, "%c%s", path_list_separator, present);
}

void recorder_mark_rerun(const char *folder, bool is_after_death)
{
    struct buffer path = {0};
    write_whole_file(path_in(&path, folder, "rerun"), NO_SPAN);
    if (is_after_death)
        write_whole_file(path_in(&path, folder, "rerun-after-death"), NO_SPAN);
    buffer_free(&path);
}
