/* The lines of a run's progress: "test_a (m.T) ... ok" in all its forms, and dots. */
#ifndef RUNNERS_UNITTEST_TEST_LINE_H
#define RUNNERS_UNITTEST_TEST_LINE_H

#include "model/report.h"
#include "runners/unittest/name.h"
#include "runners/unittest/result.h"

struct test_line {
    struct name name;
    bool is_sure; /* nothing but a test would be named so; "checking gcc ... ok" could be one known by its docstring */
    bool is_subtest;      /* parameters follow the name */
    size_t start;         /* of the name, after any output */
    size_t rest;          /* the offset after " ... "; NOT_FOUND if the name stands alone, over its docstring */
    struct result result; /* in the rest */
};

/* False if the line could name no test. */
bool test_line_read(struct span text, struct test_line *line);

/* A quick look at two lines that name tests. True only if the first is about no fixture or subtest, and the second is
 * about another test. */
bool test_line_is_of_other_test(struct span text, struct span other);

/* The offset after the " ... " that ends a docstring, which may hold more of them; or NOT_FOUND. */
size_t docstring_rest(struct span text);

/* The text before that. */
struct span docstring_of(struct span text, size_t rest);

/* The dots that a line starts with: all of it, or those before a test's output. Empty if there are none to believe in.
 */
struct span dots_leading(struct span text);

void dots_count(struct span dots, size_t statuses[STATUS_COUNT]);

#endif
