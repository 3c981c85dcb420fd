/* A shortcut past jansson's lexer, which spends over 200 instructions on each byte, for the kind of record that nearly
 * every passing test has. Whatever is less simple, and so everything malformed, is left to jansson. */
#ifndef READ_FLAT_OBJECT_H
#define READ_FLAT_OBJECT_H

#include "base/span.h"

#include <jansson.h>

/* `line` is valid UTF-8. If it is an object without blanks whose values are strings without escapes, short unsigned
 * numbers, null or [], returns what jansson would make of it, less the members that are null. Otherwise NULL. */
json_t *flat_object_parse(struct span line);

#endif
