#include <iconv.h>

#include "os/windows/win32.h"

#include <ctype.h>
#include <errno.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Windows has numbers for these two, but no converters. */
enum { UTF32LE = 12000, UTF32BE = 12001 };

enum { LONGEST_CHARACTER = 4 };

/* A name is in capitals and digits alone. Where it ends with #, the number that follows is added to the code page. */
static const struct {
    const char *name;
    UINT page;
} encodings[] = {
    {"UTF8", CP_UTF8}, {"UTF32LE", UTF32LE}, {"UTF32BE", UTF32BE}, {"CP#", 0},        {"WINDOWS#", 0},
    {"IBM#", 0},       {"ISO8859#", 28590},  {"LATIN1", 28591},    {"LATIN2", 28592}, {"LATIN9", 28605},
    {"KOI8R", 20866},  {"KOI8U", 21866},     {"SHIFTJIS", 932},    {"SJIS", 932},     {"EUCJP", 20932},
    {"GB2312", 936},   {"GBK", 936},         {"GB18030", 54936},   {"BIG5", 950},     {"EUCKR", 949},
};

static UINT page_of(const char *name)
{
    char plain[32] = "";
    for (size_t length = 0; *name && length < sizeof plain - 1; name++)
        if (isalnum((unsigned char)*name))
            plain[length++] = (char)toupper((unsigned char)*name);
    for (size_t i = 0; i < sizeof encodings / sizeof *encodings; i++) {
        const size_t stem = strcspn(encodings[i].name, "#");
        if (strncmp(plain, encodings[i].name, stem) != 0)
            continue;
        char *end = plain + stem;
        const unsigned long number = encodings[i].name[stem] ? strtoul(plain + stem, &end, 10) : 0;
        if (!*end)
            return encodings[i].page + (UINT)number;
    }
    return 0;
}

iconv_t iconv_open(const char *to, const char *from)
{
    const UINT page = page_of(from);
    if (page_of(to) == CP_UTF8 &&
        (page == UTF32LE || page == UTF32BE || (page > CP_THREAD_ACP && IsValidCodePage(page))))
        return (iconv_t)(uintptr_t)page;
    errno = EINVAL;
    return (iconv_t)-1;
}

/* How many units of UTF-16 the bytes make; 0 unless they are a character. */
static int widen(UINT page, const char *bytes, size_t length, wchar_t wide[2])
{
    if (page != UTF32LE && page != UTF32BE)
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, (int)length, wide, 2);
    if (length < 4)
        return 0;
    uint32_t code = 0;
    for (size_t i = 0; i < 4; i++)
        code = code << 8 | (unsigned char)bytes[page == UTF32BE ? i : 3 - i];
    if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        return 0;
    wide[0] = (wchar_t)(code < 0x10000 ? code : 0xD7C0 + (code >> 10));
    wide[1] = (wchar_t)(0xDC00 + (code & 0x3FF));
    return code < 0x10000 ? 1 : 2;
}

size_t iconv(iconv_t converter, char **in, size_t *in_left, char **out, size_t *out_left)
{
    while (in && *in && *in_left) {
        wchar_t wide[2];
        int units = 0;
        size_t taken = 0;
        while (!units && taken < *in_left && taken < LONGEST_CHARACTER)
            units = widen((UINT)(uintptr_t)converter, *in, ++taken, wide);
        char text[2 * LONGEST_CHARACTER];
        const size_t length = (size_t)WideCharToMultiByte(CP_UTF8, 0, wide, units, text, sizeof text, NULL, NULL);
        if (!units || length > *out_left) {
            errno = units ? E2BIG : taken < LONGEST_CHARACTER ? EINVAL : EILSEQ;
            return (size_t)-1;
        }
        memcpy(*out, text, length);
        *in += taken;
        *in_left -= taken;
        *out += length;
        *out_left -= length;
    }
    return 0;
}

int iconv_close(iconv_t converter)
{
    (void)converter;
    return 0;
}
