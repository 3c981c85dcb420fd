/* Durations from the stamps that a CI system put on the lines. */
#ifndef ASSEMBLE_CLOCK_H
#define ASSEMBLE_CLOCK_H

#include "log/line.h"
#include "model/report.h"

struct run_clock {
    double before; /* the stamp of the line before the run's first */
    double first;
    double latest;
    double started;           /* the first line's time since 1970 */
    double mark;              /* when the running test began */
    struct tg_test *stopping; /* ends when the next line begins */
};

struct run_clock run_clock_new(const struct line *first, double previous_time);

/* Call for each line of the run, before the others. */
void run_clock_see(struct run_clock *clock, const struct line *line);

/* When the first byte of `line` was written. */
double line_begun(const struct line *line, double previous_time);

/* For a runner that runs one test at a time, `line` being that of its result. */
void run_clock_stop(struct run_clock *clock, struct tg_test *test, const struct line *line);

/* Gives `test` the time between two stamps, unless the runner timed it. */
void test_set_clock_time(struct tg_test *test, double begun, double ended);

/* Keeps the clock's durations only if the stamps span the duration that the run declared, or are our own. */
void run_clock_check(const struct run_clock *clock, struct tg_run *run, bool is_live);

#endif
