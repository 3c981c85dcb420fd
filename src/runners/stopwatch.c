#include "runners/stopwatch.h"

struct stopwatch stopwatch_new(const struct line *first, double previous_time)
{
    return (struct stopwatch){.before = line_begun(first, previous_time),
                              .first = first->clock.time,
                              .latest = first->clock.time,
                              .started = first->clock.wall,
                              .mark = UNKNOWN_TIME};
}

void stopwatch_see(struct stopwatch *watch, const struct line *line)
{
    if (watch->stopping)
        test_set_clock_time(watch->stopping, watch->mark, line->clock.time);
    watch->stopping = NULL;
    watch->latest = line->clock.time;
}

double line_begun(const struct line *line, double previous_time)
{
    return line->clock.early ? line->clock.time : previous_time;
}

void stopwatch_stop(struct stopwatch *watch, struct tg_test *test, const struct line *line)
{
    if (line->clock.early)
        watch->stopping = test;
    else
        test_set_clock_time(test, watch->mark, line->clock.time);
}

/* To the millisecond: a stamp's further digits are noise. */
static double rounded(double seconds)
{
    const uint64_t milliseconds = seconds > 0 && seconds < 1e12 ? (uint64_t)(seconds * 2000 + 1) / 2 : 0;
    return (double)milliseconds / 1000;
}

void test_set_clock_time(struct tg_test *test, double begun, double ended)
{
    if (test->duration_source == DURATION_RUNNER || begun < 0 || ended < begun)
        return;
    test->duration = rounded(ended - begun);
    test->duration_source = DURATION_CLOCK;
}

/* The first line may have been stamped only when the first test ended, so the run began somewhere between it and the
 * line before. A log that was dumped after the fact has nearly no time between its first line and its last. */
static bool agrees(const struct stopwatch *watch, double declared)
{
    const double slack = declared / 10 + 0.05;
    const double inner = watch->latest - watch->first;
    const double outer = watch->before >= 0 ? watch->latest - watch->before : inner;
    return declared >= 0 && watch->first >= 0 && inner >= declared / 10 && inner <= declared + slack &&
           outer >= declared - slack;
}

void stopwatch_judge(const struct stopwatch *watch, struct tg_run *run)
{
    run->started = watch->started;
    const bool trusted = agrees(watch, run->duration);
    for (size_t i = 0; !trusted && i < run->test_count; i++) {
        for (struct tg_test *attempt = run->tests[i]; attempt; attempt = attempt->extra->retry) {
            if (attempt->duration_source == DURATION_CLOCK) {
                attempt->duration = UNKNOWN_TIME;
                attempt->duration_source = DURATION_NONE;
            }
        }
    }
    /* Start-up lies between the line before and the run's beginning, and is not the first test's. */
    const double start_up = watch->latest - watch->before - run->duration;
    struct tg_test *first = run->test_count ? run->tests[0] : NULL;
    if (first && first->line == run->line && first->duration_source == DURATION_CLOCK && start_up > 0 &&
        watch->before < watch->first)
        first->duration = rounded(first->duration - start_up);
}
