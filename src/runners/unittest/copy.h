/* Under -b a failing test's output is shown twice below "Stdout:" or "Stderr:": at once, and again after its
 * traceback. The first copy goes to stdout, whose buffer may be flushed only after the closing lines. It is then known
 * by being, line for line, what the report has shown. */
#ifndef RUNNERS_UNITTEST_COPY_H
#define RUNNERS_UNITTEST_COPY_H

#include "runners/unittest/state.h"

static inline bool starts_captured_output(struct span text)
{
    text = span_trim_end(text);
    return span_is(text, "Stdout:") || span_is(text, "Stderr:");
}

/* Takes each line of a report. */
void copy_record(struct output_copy *copy, struct span text);

/* The run has ended. */
void copy_await(struct output_copy *copy);

/* Whether a line after the run is part of the copy. */
bool copy_read(struct output_copy *copy, struct span text);

void copy_free(struct output_copy *copy);

#endif
