/* The name under which a runner takes a test on its command line. */
#ifndef ANALYSIS_RERUN_NAME_H
#define ANALYSIS_RERUN_NAME_H

#include "base/buffer.h"
#include "model/report.h"

/* Replaces the contents of `out`. */
void rerun_name_of_test(struct buffer *out, const struct tg_run *run, const struct tg_test *test);

/* Whether that name is only the test's file, which holds other tests too. */
static inline bool rerun_name_is_file(const struct buffer *name, const struct tg_test *test)
{
    return span_starts(span_from(span_of(test->id), name->length), "::");
}

#endif
