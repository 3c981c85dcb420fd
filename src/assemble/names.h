/* A test's id, and its classname and name as its runner's own JUnit writer gives them. */
#ifndef ASSEMBLE_NAMES_H
#define ASSEMBLE_NAMES_H

#include "assemble/assembly.h"
#include "runners/event.h"

/* Sets the id and name of a test with a dotted id. The classname waits for test_set_classname. */
void test_set_dotted_id(struct tg_test *test, const struct test_name *name, struct arena *arena);

/* Such an id up to the name, without the dot. */
struct span test_owner(const struct tg_test *test);

/* `module` takes the place of __main__, and may be NULL. */
void test_set_classname(struct assembly *assembly, struct tg_test *test, const char *module, const char *runner);

/* Sets all three names, and the file. */
void test_set_node_id(struct assembly *assembly, struct tg_test *test, struct span id, const char *runner);

#endif
