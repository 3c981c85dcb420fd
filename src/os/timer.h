/* Measuring time. */
#ifndef OS_TIMER_H
#define OS_TIMER_H

/* The longest that a wait may last before signals and deadlines are looked at. */
enum { TICK_MILLISECONDS = 100 };

/* Seconds from any origin, and never 0 or less. */
double monotonic_time(void);

#endif
