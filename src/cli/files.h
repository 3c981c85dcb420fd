/* Whether a descriptor leads to a certain file. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "os/files.h"
#include "os/paths.h"

bool descriptor_is(int descriptor, const struct file_status *file);

/* Whether standard error goes where `descriptor` does. */
bool shares_standard_error(int descriptor);

#endif
