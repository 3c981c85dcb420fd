/* Linked into the static executable alone. Even when static, glibc reads the machine's locales, which may be missing,
 * and loads its shared objects to convert text and to look up hosts, which can crash if they are of another version.
 * The linker's --wrap sends such calls here, so that the executable behaves the same on every machine. */
#include <errno.h>
#include <langinfo.h>
#include <stddef.h>
#include <stdint.h>

const char *real_langinfo(nl_item item) __asm__("__real_nl_langinfo");
const char *utf8_langinfo(nl_item item) __asm__("__wrap_nl_langinfo");
intptr_t no_iconv_open(void) __asm__("__wrap_iconv_open");
void *no_dlopen(void) __asm__("__wrap_dlopen");
void *no_gethostbyname(void) __asm__("__wrap_gethostbyname");
int no_getaddrinfo(void) __asm__("__wrap_getaddrinfo");

/* libarchive drops a member's name if the locale's encoding cannot spell it. */
const char *utf8_langinfo(nl_item item)
{
    return item == CODESET ? "UTF-8" : real_langinfo(item);
}

/* Text reaches libxml2 as UTF-8, and libarchive has conversions of its own for the names in archives. */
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
