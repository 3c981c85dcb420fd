/* The part of builder.h that takes durations from the stamps that a CI system put on the lines. */
#include "assemble/builder.h"

double builder_begun(const struct builder *builder, size_t index)
{
    const struct lines *lines = builder->range->lines;
    for (int pieces = 0; pieces < 4 && lines_at(lines, index)->continues && lines_have(lines, index - 1); pieces++)
        index--;
    if (lines_at(lines, index)->is_early)
        return lines_at(lines, index)->time;
    return lines_have(lines, index - 1) ? lines_at(lines, index - 1)->time : UNKNOWN_TIME;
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

void builder_time(struct builder *builder, struct tg_test *test, size_t name, size_t result)
{
    const struct range *range = builder->range;
    const size_t last = result + range_line(range, result)->is_early;
    if (test->duration_source != DURATION_RUNNER && last < range->end)
        test_set_clock_time(test, builder_begun(builder, name), range_line(range, last)->time);
}

/* The first line may have been stamped only when the first test ended, so the run began somewhere between it and the
 * line before. A log that was dumped after the fact has nearly no time between its first line and its last. */
static bool agrees(const struct run_clock *clock, double last, double declared)
{
    const double slack = declared / 10 + 0.05;
    const double inner = last - clock->first;
    const double outer = clock->before >= 0 ? last - clock->before : inner;
    return declared >= 0 && clock->first >= 0 && inner >= declared / 10 && inner <= declared + slack &&
           outer >= declared - slack;
}

void builder_check_clock(struct builder *builder)
{
    const struct run_clock *clock = &builder->clock;
    struct tg_run *run = builder->run;
    const double last = range_line(builder->range, builder->range->end - 1)->time;
    const bool is_trusted = builder->assembly->options->live || agrees(clock, last, run->duration);
    for (size_t i = 0; !is_trusted && i < run->test_count; i++) {
        for (struct tg_test *attempt = run->tests[i]; attempt; attempt = attempt->extra->retry) {
            if (attempt->duration_source == DURATION_CLOCK) {
                attempt->duration = UNKNOWN_TIME;
                attempt->duration_source = DURATION_NONE;
            }
        }
    }
    /* Start-up lies between the line before and the run's beginning, and is not the first test's. */
    const double start_up = last - clock->before - run->duration;
    struct tg_test *first = run->test_count ? run->tests[0] : NULL;
    if (first && first->line == run->line && first->duration_source == DURATION_CLOCK && start_up > 0 &&
        run->duration >= 0 && clock->before < clock->first)
        first->duration = rounded(first->duration - start_up);
}
