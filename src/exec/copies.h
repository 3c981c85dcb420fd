/* A report is changed on its way out, by joining retries, selecting and masking. So each is made of copies. */
#ifndef EXEC_COPIES_H
#define EXEC_COPIES_H

#include "model/report.h"

/* With its earlier attempts. It shares only text with the original. NULL when memory runs out. */
struct tg_test *copy_test(const struct tg_test *test, struct arena *arena);

/* Likewise. With `counts_passes`, tests that simply passed become unnamed ones. */
struct tg_run *copy_run(const struct tg_run *run, bool counts_passes, struct arena *arena);

#endif
