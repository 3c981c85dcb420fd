#include "cli/files.h"

#include <unistd.h>

bool descriptor_is(int descriptor, const struct file_status *file)
{
    struct file_status status;
    return descriptor_status(descriptor, &status) && is_same_file(&status, file);
}

bool shares_standard_error(int descriptor)
{
    struct file_status status;
    return descriptor_status(STDERR_FILENO, &status) && descriptor_is(descriptor, &status);
}
