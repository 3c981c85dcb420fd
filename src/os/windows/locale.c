/* libarchive is built for Windows to give UTF-8 in any locale; see package/release/config/config.h. */
#include "os/locale.h"

#include <stddef.h>

struct utf8_locale *utf8_locale_new(void)
{
    return NULL;
}

void utf8_locale_enter(struct utf8_locale *locale)
{
    (void)locale;
}

void utf8_locale_leave(const struct utf8_locale *locale)
{
    (void)locale;
}

void utf8_locale_free(struct utf8_locale *locale)
{
    (void)locale;
}
