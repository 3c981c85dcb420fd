#include "assemble/clock.h"

struct run_clock run_clock_new(const struct line *first, double previous_time)
{
    return (struct run_clock){.before = line_begun(first, previous_time),
                              .first = first->clock.time,
                              .latest = first->clock.time,
                              .started = first->clock.wall,
                              .mark = UNKNOWN_TIME};
}

void run_clock_see(struct run_clock *clock, const struct line *line)
{
    if (clock->stopping)
        test_set_clock_time(clock->stopping, clock->mark, line->clock.time);
    clock->stopping = NULL;
    clock->latest = line->clock.time;
}

double line_begun(const struct line *line, double previous_time)
{
    return line->clock.early ? line->clock.time : previous_time;
}

void run_clock_stop(struct run_clock *clock, struct tg_test *test, const struct line *line)
{
    if (line->clock.early)
        clock->stopping = test;
    else
        test_set_clock_time(test, clock->mark, line->clock.time);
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
static bool agrees(const struct run_clock *clock, double declared)
{
    const double slack = declared / 10 + 0.05;
    const double inner = clock->latest - clock->first;
    const double outer = clock->before >= 0 ? clock->latest - clock->before : inner;
    return declared >= 0 && clock->first >= 0 && inner >= declared / 10 && inner <= declared + slack &&
           outer >= declared - slack;
}

void run_clock_check(const struct run_clock *clock, struct tg_run *run, bool is_live)
{
    run->started = clock->started;
    const bool trusted = is_live || agrees(clock, run->duration);
    for (size_t i = 0; i < run->test_count; i++) {
        for (struct tg_test *attempt = run->tests[i]; attempt; attempt = attempt->extra->retry) {
            if (attempt->duration_source == DURATION_NONE || (attempt->duration_source == DURATION_CLOCK && !trusted)) {
                attempt->duration = UNKNOWN_TIME;
                attempt->duration_source = DURATION_NONE;
            }
        }
    }
    /* Start-up lies between the line before and the run's beginning, and is not the first test's. */
    const double start_up = clock->latest - clock->before - run->duration;
    struct tg_test *first = run->test_count ? run->tests[0] : NULL;
    if (first && first->line == run->line && first->duration_source == DURATION_CLOCK && start_up > 0 &&
        run->duration >= 0 && clock->before < clock->first)
        first->duration = rounded(first->duration - start_up);
}
