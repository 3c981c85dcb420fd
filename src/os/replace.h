/* The steps of replacing a file whole. A function that fails sets errno. */
#ifndef OS_REPLACE_H
#define OS_REPLACE_H

#include <stdbool.h>

/* The path of the file that `path` leads to, which need not exist. The caller frees it. NULL on failure. */
char *follow_links(const char *path);

/* Creates a file that is to replace `target`, and so has its permissions, and returns its descriptor or -1. The XXXXXX
 * that ends `path` is changed to make a new name. */
int create_temporary(char *path, const char *target);

/* No reader ever finds `target` missing or half written. */
bool replace_file(const char *temporary, const char *target);

#endif
