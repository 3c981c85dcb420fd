/* What differs between runners, for all the code that does not read their lines. */
#ifndef MODEL_RUNNER_H
#define MODEL_RUNNER_H

#include "base/span.h"

enum id_style {
    ID_DOTTED, /* "module.Class.method" */
    ID_NODE,   /* "path/test_file.py::Class::name" */
};

struct runner {
    const char *name;
    enum id_style id_style;
    bool xpass_fails;           /* it holds an unexpected success against the run */
    bool collects;              /* it imports all files first, and one that fails is a test whose id is its path */
    const char *skip_type;      /* of a skip in JUnit */
    const char *junit_title;    /* the name of JUnit's root element */
    const char *verbose_option; /* makes it name every test; NULL if testglean would not read the names */
};

/* NULL for a name that the table lacks. */
const struct runner *runner_find(struct span name);

/* For a name that is in the table. */
const struct runner *runner_named(const char *name);

#endif
