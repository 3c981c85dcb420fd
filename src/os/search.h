/* memmem and memrchr, which not every system has. */
#ifndef OS_SEARCH_H
#define OS_SEARCH_H

#include <stddef.h>

const char *search_bytes(const char *text, size_t length, const char *sought, size_t sought_length);

const char *search_last_byte(const char *text, size_t length, char sought);

#endif
