/* From a testcase's attributes back to a test's id, classname and name. */
#ifndef READ_CASE_NAMES_H
#define READ_CASE_NAMES_H

#include "model/report.h"

struct case_names {
    struct span classname;
    struct span name;
    struct span file; /* may be empty */
};

/* Sets the test's three names, once its outcome is known. */
void case_names_apply(struct case_names names, const struct runner *runner, struct tg_test *test, struct arena *arena);

/* xmlrunner gives each failed subtest a testcase, named "test_x (i=1)" or "test_x [message]". This leaves "test_x". */
struct span case_name_without_subtest(struct span name);

/* Our writer tells repeats apart as "name (2)". This leaves "name". */
struct span case_name_without_number(struct span name);

#endif
