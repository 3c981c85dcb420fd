/* sympy's bin/test and bin/doctest: what their parts share. */
#ifndef RUNNERS_SYMPY_SYMPY_H
#define RUNNERS_SYMPY_SYMPY_H

#include "assemble/death.h"

enum sympy_shape { SYMPY_FILE, SYMPY_TEST, SYMPY_LIST, SYMPY_RULE, SYMPY_SLOW, SYMPY_XPASSED };

extern const struct shape sympy_shapes[];

struct sympy {
    struct builder *builder;
    struct span file; /* the latest */
    size_t file_count;
    size_t found[STATUS_COUNT];
    size_t running; /* the index of the last test, if it has no sure result; else NOT_FOUND */
    struct death death;
    struct buffer id;
    bool is_verbose;
};

/* Good until the next call. `file` may be empty. */
struct span sympy_id(struct sympy *sympy, struct span file, struct span function);

/* Returns its index, or NOT_FOUND. */
size_t sympy_add_test(struct sympy *sympy, struct span id, size_t index);

/* Returns the first line of the report, or the end of the range's lines. */
size_t sympy_read_progress(struct sympy *sympy);
void sympy_read_report(struct sympy *sympy, size_t from);

struct failure sympy_explain(struct patterns *patterns, struct span text, struct span file, struct span name);

#endif
