/* The tests that --expect lists: ids, one a line, or SWE-bench's records. */
#ifndef MODEL_EXPECTED_LIST_H
#define MODEL_EXPECTED_LIST_H

#include "base/buffer.h"
#include "base/table.h"
#include "model/arena.h"

struct instance {
    const char *id;     /* NULL for a list that every log must meet, which is then the only instance */
    const char **tests; /* as the list spells them, perhaps more than once */
    size_t test_count;
    size_t must_run; /* so many come first that may not be skipped: all but PASS_TO_PASS */
    bool is_record;  /* of SWE-bench, whose harness takes an expected failure for a pass */
};

struct expected_list {
    struct instance *instances;
    size_t count;
    size_t capacity;
    struct table by_id; /* to an index */
    size_t longest_id;
    struct arena arena;
};

/* Adds a file to *list, which is made if it is NULL. False, with the cause in `problem`, for a bad file. */
bool expected_list_read(struct expected_list **list, const char *path, struct buffer *problem);

/* The instance that the log at `source` is graded by, or NULL. */
const struct instance *expected_list_find(const struct expected_list *list, const char *source);

void expected_list_free(struct expected_list *list);

#endif
