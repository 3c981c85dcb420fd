/* From evidence to a run, by unittest's own counting rules. */
#ifndef RUNNERS_UNITTEST_SETTLE_H
#define RUNNERS_UNITTEST_SETTLE_H

#include "runners/unittest/closing.h"
#include "runners/unittest/evidence.h"

/* Uses the evidence up. `closing` has no line if none was seen; `last_words` is the text after the last verdict. NULL
 * if the evidence amounts to no run. */
struct tg_run *unittest_settle(struct gleaning *gleaning, struct evidence *evidence, const struct closing *closing,
                               struct span last_words);

#endif
