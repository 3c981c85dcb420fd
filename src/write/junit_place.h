/* Where a test is written. The tree has the place where it failed, which may be a conftest or a helper; dashboards
 * build a test's identity from its file, so that must not move when the test fails. */
#ifndef WRITE_JUNIT_PLACE_H
#define WRITE_JUNIT_PLACE_H

#include "model/report.h"

struct own_place {
    struct span file; /* empty when unknown */
    size_t line;      /* where it failed or was skipped, if that is in the same file; else 0 */
};

struct own_place own_place_of(const struct tg_run *run, const struct tg_test *test);

#endif
