/* A test's id, and its classname and name as its runner's own JUnit writer gives them. */
#ifndef ASSEMBLE_NAMES_H
#define ASSEMBLE_NAMES_H

#include "assemble/assembly.h"

/* The id is the owner, a dot and the name, or the name alone if there is no owner. */
struct test_name {
    struct span owner;
    struct span name;
};

static inline bool test_names_equal(const struct test_name *a, const struct test_name *b)
{
    return span_equal(a->name, b->name) && span_equal(a->owner, b->owner);
}

/* Splits "m.T.test_a(1.5)" at the last dot before any arguments. "setUpClass (m.T)" is m.T.setUpClass. */
struct test_name test_name_of_id(struct span id);

/* Sets the id and name of a test with a dotted id. The classname waits for test_set_classname. */
void test_set_dotted_id(struct tg_test *test, const struct test_name *name, struct arena *arena);

/* Such an id up to the name, without the dot. */
struct span test_owner(const struct tg_test *test);

/* `module` takes the place of __main__, and may be NULL. */
void test_set_classname(struct assembly *assembly, struct tg_test *test, const char *module, const char *runner);

/* Sets all three names, and the file. */
void test_set_node_id(struct assembly *assembly, struct tg_test *test, struct span id, const char *runner);

#endif
