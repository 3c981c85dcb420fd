/* How unittest names a test: "test_a (m.T)", since Python 3.11 "test_a (m.T.test_a)", or any text at all. */
#ifndef RUNNERS_UNITTEST_DESCRIPTION_H
#define RUNNERS_UNITTEST_DESCRIPTION_H

#include "runners/gleaning.h"

struct description {
    struct span before; /* output on the same line, which lacked a line break */
    struct span name;
    struct span owner; /* without the name; may be empty */
    struct span after; /* a subtest's parameters, " ... ", a verdict */
    bool repeats_name; /* the layout of 3.11 */
    bool is_function;  /* so its owner is a module */
};

/* Finds the first "name (owner)" in a line. */
bool description_find(struct span text, struct description *description);

/* Reads a description that has no owner. A dotted name such as nose's "m.test_a(1, 2)" is split at its last dot. */
struct description description_of_bare(struct span text);

/* Whether a bare description is such a dotted name of a test. */
bool description_is_dotted_test(const struct description *description);

/* setUpClass and its like, which "Ran N" leaves out. */
bool description_is_fixture(const struct description *description);

/* Whether what stands in the brackets could be a class, and is not just a remark. */
bool description_has_owner(const struct description *description);

/* Whether nothing but a test would be described so. */
bool description_is_convincing(const struct description *description);

/* Whether it describes `test`. */
bool description_names(const struct description *description, const struct tg_test *test);

/* Sets the id and name in `arena`. The classname waits for test_classify. */
void description_apply(const struct description *description, struct tg_test *test, struct arena *arena);

/* The id up to the name, without the dot. */
struct span test_owner(const struct tg_test *test);

/* Sets the classname, with `module` (which may be NULL) in place of __main__. */
void test_classify(struct gleaning *gleaning, struct tg_test *test, const char *module);

#endif
