/* Windows has no iconv. This is as much of one as libxml2 needs in order to read: it converts to UTF-8 alone. */
#ifndef OS_WINDOWS_ICONV_H
#define OS_WINDOWS_ICONV_H

#include <stddef.h>

typedef void *iconv_t;

iconv_t iconv_open(const char *to, const char *from);

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left);

int iconv_close(iconv_t converter);

#endif
