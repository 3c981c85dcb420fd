#include "base/libxml.h"

static void stay_quiet(void *user, const char *format, ...)
{
    (void)user;
    (void)format;
}

struct libxml_handlers libxml_catch_errors(xmlStructuredErrorFunc on_error, void *user)
{
    xmlInitParser();
    const struct libxml_handlers callers = {xmlStructuredError, xmlStructuredErrorContext, xmlGenericError,
                                            xmlGenericErrorContext};
    libxml_restore((struct libxml_handlers){on_error, user, stay_quiet, NULL});
    return callers;
}

void libxml_restore(struct libxml_handlers handlers)
{
    xmlSetStructuredErrorFunc(handlers.structured_user, handlers.structured);
    xmlSetGenericErrorFunc(handlers.generic_user, handlers.generic);
}
