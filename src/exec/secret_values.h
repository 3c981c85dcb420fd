/* Which variables are secret, and where their values are in a text. */
#ifndef EXEC_SECRET_VALUES_H
#define EXEC_SECRET_VALUES_H

#include "base/buffer.h"

enum { SECRET_BUCKETS = 4096 };

struct secret_values {
    struct buffer text; /* the values, with a NUL before and after each */
    /* For the hash of four bytes, a place in `text` where they may stand; and for each place the next. 0 ends a list.
     */
    size_t first[SECRET_BUCKETS];
    size_t *next;
};

/* `variables` are "NAME=VALUE", ended by NULL. Returns NULL if none is secret. */
struct secret_values *secret_values_new(char *const *variables);

enum text_kind { TEXT_FREE, TEXT_NAME };

/* Returns whether anything had to be masked, and only then has `out` the masked text. */
bool secret_values_mask(const struct secret_values *values, struct span text, enum text_kind kind, struct buffer *out);

void secret_values_free(struct secret_values *values);

#endif
