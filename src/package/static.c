/* Linked into the static executable alone. Even when static, glibc loads the machine's shared objects to convert text
 * and to look up hosts, and those of another glibc version can crash it. The linker's --wrap sends such calls here to
 * fail, so that the executable behaves the same on every machine. */
#include <errno.h>
#include <stddef.h>
#include <stdint.h>

intptr_t no_iconv_open(void) __asm__("__wrap_iconv_open");
void *no_dlopen(void) __asm__("__wrap_dlopen");
void *no_gethostbyname(void) __asm__("__wrap_gethostbyname");
int no_getaddrinfo(void) __asm__("__wrap_getaddrinfo");

/* libxml2 turns to ICU when this fails. */
intptr_t no_iconv_open(void)
{
    errno = EINVAL;
    return -1;
}

/* The rest are for ICU's plugins and libxml2's HTTP client, which testglean never uses. */
void *no_dlopen(void)
{
    return NULL;
}

void *no_gethostbyname(void)
{
    return NULL;
}

int no_getaddrinfo(void)
{
    return -1;
}
