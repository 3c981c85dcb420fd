/* What is kept of a run after its report is gone. */
#ifndef MODEL_RUN_COPY_H
#define MODEL_RUN_COPY_H

#include "model/report.h"

/* Everything that the copy points to is made in `arena`. */
struct tg_run run_copy_without_tests(const struct tg_run *run, struct arena *arena);

#endif
