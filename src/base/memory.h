/* Allocation that never aborts.
 *
 * Each failure is counted, per thread, in the manner of errno. Code below the public functions only has to stay safe
 * when memory runs out; each public function compares the count before and after, and returns TG_ERROR_MEMORY. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed, or NULL. Release with free. */
void *memory_new(size_t count, size_t size);

/* As realloc, for `count` items. */
void *memory_resize(void *items, size_t count, size_t size);

/* Returns `items`, moved if need be so that index `count` exists; or NULL, leaving `items` as it was. */
void *memory_grow(void *items, size_t count, size_t *capacity, size_t size);

/* Counts an allocation that failed elsewhere, inside another library for instance. */
void memory_note_failure(void);

size_t memory_failures(void);

#endif
