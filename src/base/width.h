/* The columns that a character takes on a terminal. wcwidth would make them depend on the locale and the system. */
#ifndef BASE_WIDTH_H
#define BASE_WIDTH_H

#include <stddef.h>
#include <stdint.h>

size_t character_columns(uint32_t code);

#endif
