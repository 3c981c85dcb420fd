#include "os/locale.h"

#include <locale.h>
#include <stdlib.h>
#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

struct utf8_locale {
    locale_t own;
    locale_t callers;
};

struct utf8_locale *utf8_locale_new(void)
{
    struct utf8_locale *locale = malloc(sizeof *locale);
    if (locale && (locale->own = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0)))
        return locale;
    free(locale);
    return NULL;
}

void utf8_locale_enter(struct utf8_locale *locale)
{
    if (locale)
        locale->callers = uselocale(locale->own);
}

void utf8_locale_leave(const struct utf8_locale *locale)
{
    if (locale)
        uselocale(locale->callers);
}

void utf8_locale_free(struct utf8_locale *locale)
{
    if (locale)
        freelocale(locale->own);
    free(locale);
}
