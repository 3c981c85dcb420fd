/* libxml2 prints its errors unless the thread has handlers for them. */
#ifndef BASE_LIBXML_H
#define BASE_LIBXML_H

#include <libxml/parser.h>

#if LIBXML_VERSION >= 21200
typedef const xmlError xml_error;
#else
typedef xmlError xml_error;
#endif

struct libxml_handlers {
    xmlStructuredErrorFunc structured;
    void *structured_user;
    xmlGenericErrorFunc generic;
    void *generic_user;
};

/* Sends errors to `on_error`, or nowhere if it is NULL. Returns the handlers that the thread had. */
struct libxml_handlers libxml_catch_errors(xmlStructuredErrorFunc on_error, void *user);

void libxml_restore(struct libxml_handlers handlers);

#endif
