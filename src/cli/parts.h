/* The numbered files of --split: report.xml becomes report-1.xml, report-2.xml and so on. Each ends with a comment, by
 * which a later command tells it from a file of the user's that only has such a name. */
#ifndef CLI_PARTS_H
#define CLI_PARTS_H

#include "os/files.h"

#include <stdio.h>

/* The files that had such names before anything was written. A zeroed list is empty. */
struct old_parts {
    struct old_part {
        size_t number;
        struct file_status status;
        bool is_ours; /* it ends with the comment */
        bool is_input;
    } * items;
    size_t count;
};

/* The caller frees it. NULL when memory runs out. */
char *part_path(const char *report, size_t number);

void part_write_comment(FILE *stream, size_t number);

/* False when memory runs out. */
bool old_parts_find(struct old_parts *parts, const char *report);

/* Notes that `file` is to be read, and returns whether it is a part of ours, which must not be. */
bool old_parts_note_input(struct old_parts *parts, const struct file_status *file);

/* Whether writing this part would replace an input. */
bool old_parts_have_input(const struct old_parts *parts, size_t number);

/* Removes those of ours with a number above `last`. False with errno set on failure. */
bool old_parts_remove(const struct old_parts *parts, const char *report, size_t last);

void old_parts_free(struct old_parts *parts);

#endif
