/* How unittest names a test: "test_a (m.T)", since Python 3.11 "test_a (m.T.test_a)", or any text at all. */
#ifndef RUNNERS_UNITTEST_NAME_H
#define RUNNERS_UNITTEST_NAME_H

#include "assemble/names.h"

struct name {
    struct span before; /* output on the same line, which lacked a line break */
    struct test_name test;
    struct span after; /* a subtest's parameters, " ... ", a result */
    bool is_repeated;  /* the layout of 3.11 */
    bool is_function;  /* so its owner is a module */
    bool is_fixture;   /* setUpClass and its like */
};

/* Finds the first "name (owner)" in a line. */
bool name_find(struct span text, struct name *name);

/* Reads a name that has no owner in brackets. A dotted one such as "m.test_a(1, 2)" is split at its last dot. */
struct name name_of_bare(struct span text);

/* Reads all of `text` as a name of either form. */
struct name name_of(struct span text);

/* A doctest is named "f (m)" or by its file's path, over the line "Doctest: m.f". */
struct name name_of_doctest(struct span first_line, struct span doctest_name);

/* Whether a line could be such a path, or an "m.test_a" that stands over a docstring or a case's arguments. */
bool may_be_bare_name(struct span text);

/* Whether a bare name is the dotted name of a test. */
bool name_is_dotted_test(const struct name *name);

/* Whether what stands in the brackets could be a class, and is not just a remark. */
bool name_has_owner(const struct name *name);

/* Whether nothing but a test would be named so. */
bool name_is_convincing(const struct name *name);

#endif
