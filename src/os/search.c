#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "os/search.h"

#include <stdint.h>
#include <string.h>

const char *search_bytes(const char *text, size_t length, const char *sought, size_t sought_length)
{
#ifdef _WIN32
    if (!sought_length || sought_length > length)
        return sought_length ? NULL : text;
    const char *const end = text + length - sought_length + 1;
    for (const char *at = text; (at = memchr(at, sought[0], (size_t)(end - at))); at++)
        if (at[sought_length - 1] == sought[sought_length - 1] && memcmp(at, sought, sought_length) == 0)
            return at;
    return NULL;
#else
    return memmem(text, length, sought, sought_length);
#endif
}

const char *search_last_byte(const char *text, size_t length, char sought)
{
#ifdef __GLIBC__
    return memrchr(text, sought, length);
#else
    /* Eight bytes at a time, where musl's takes one. */
    const uint64_t ones = UINT64_MAX / 255;
    for (uint64_t word = 0; length >= sizeof word; length -= sizeof word) {
        memcpy(&word, text + length - sizeof word, sizeof word);
        word ^= ones * (unsigned char)sought;
        if ((word - ones) & ~word & (ones << 7))
            break;
    }
    while (length--)
        if (text[length] == sought)
            return text + length;
    return NULL;
#endif
}
