/* What a testsuite that testglean wrote says about its run, in properties and in testcases that are not tests. */
#ifndef READ_OWN_SUITE_H
#define READ_OWN_SUITE_H

#include "read/case_names.h"

#include <libxml/tree.h>

/* Starts zeroed. Its texts are in the report's arena, and NULL where the suite has none. */
struct own_suite {
    const char *source;  /* of a report made from several logs */
    const char *prefix;  /* of every classname */
    const char *failure; /* the name of the run's own */
    const char *ending;  /* how the log failed, if the suite stands for a log without a run */
    size_t unnamed[STATUS_COUNT];
    struct unnamed_tests *placeholders;
    size_t group_count;
    size_t group_capacity;
};

/* If the properties are testglean's, applies them to `run` and returns true. */
bool own_suite_open(struct own_suite *suite, const xmlNode *properties, struct tg_run *run, struct arena *arena);

/* Whether `classname` is `own_classname` behind the suite's prefix. */
bool own_suite_is_class(const struct own_suite *suite, struct span classname, const char *own_classname);

/* Counts the testcase and returns true if it stands for an unnamed test. */
bool own_suite_take_placeholder(struct own_suite *suite, struct case_names names, enum tg_status status,
                                struct arena *arena);

/* For the error that is about the run. */
void own_suite_take_failure(const struct own_suite *suite, struct tg_test *error, struct tg_run *run);

/* Completes the run, once it has its tests, and frees what the suite holds. */
void own_suite_close(struct own_suite *suite, struct tg_run *run, struct arena *arena);

#endif
