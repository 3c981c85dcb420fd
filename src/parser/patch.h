/* Telling a patch from a log. A patch may quote any runner's lines, and often lies beside the log of its tests. */
#ifndef PARSER_PATCH_H
#define PARSER_PATCH_H

#include "base/span.h"

/* Both the name and the start of the source must say so, since a log may well start with the output of `git diff`. */
bool is_patch(const char *source, struct span head);

#endif
