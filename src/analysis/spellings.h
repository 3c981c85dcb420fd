/* The names by which a list may mean a test. testglean-triage(7) describes them. */
#ifndef ANALYSIS_SPELLINGS_H
#define ANALYSIS_SPELLINGS_H

#include "base/buffer.h"
#include "model/report.h"

enum spelling_kind {
    SPELLING_ID,
    SPELLING_PRINTED,   /* another way in which the log names the test */
    SPELLING_REWRITTEN, /* as SWE-bench's parsers rewrite the id; it gives way to a test that is really called so */
};

struct spelling {
    struct span name; /* never empty; valid during the call */
    enum spelling_kind kind;
    const struct tg_run *run;
    const struct tg_test *test;
};

typedef void spelling_fn(void *user, const struct spelling *spelling);

/* Gives every spelling of every test of the run, perhaps one twice. */
void spellings_of_run(const struct tg_run *run, spelling_fn *receiver, void *user);

#endif
