/* A failure's exception and message, with "*" for what varies between tests. Equal causes are equal strings. */
#ifndef ANALYSIS_CAUSE_TEXT_H
#define ANALYSIS_CAUSE_TEXT_H

#include "base/buffer.h"
#include "model/report.h"

/* unittest's loader wraps whatever stops an import in "Failed to import test module: x". For such a failure this is the
 * line of its details that gives the real exception, and for any other it is empty. */
struct span cause_behind_import(const struct tg_test *test);

/* Each of the following replaces the contents of `out`. */

/* Lends the cause, or returns NULL if the log gives no reason. The test may be a run's `failure`. */
const char *cause_text(struct buffer *out, const struct tg_test *test);

/* The same for a red test, and NULL for any other: the `cause` of JSON Lines. */
const char *cause_of_test(struct buffer *out, const struct tg_run *run, const struct tg_test *test);

/* The cause of a run that has a run_failure_note, else NULL. */
const char *cause_of_run(struct buffer *out, const struct tg_run *run);

const char *cause_of_note(struct buffer *out, const char *note);

/* The numbers in an assertion are its substance, and stay in its cause. This masks them too, and adds the file and
 * line instead. False for any other failure, and where the place is unknown. */
bool cause_at_place(struct buffer *out, const struct tg_test *test);

#endif
