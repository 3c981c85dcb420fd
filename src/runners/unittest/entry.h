/* Weighing the verdicts that follow one name. Any of them may be output that only looks like one. */
#ifndef RUNNERS_UNITTEST_ENTRY_H
#define RUNNERS_UNITTEST_ENTRY_H

#include "runners/gleaning.h"
#include "runners/unittest/evidence.h"

void entry_add_verdict(struct entry *entry, const struct verdict *verdict, struct gleaning *gleaning,
                       struct arena *arena);

void entry_add_subtest_verdict(struct entry *entry, const struct verdict *verdict, struct gleaning *gleaning);

/* Leaves its verdict standing only if the closing counts bear it out. */
void entry_doubt_verdict(struct entry *entry);

/* The next test is of the same class, so no class or module fixture can have printed a verdict since. */
void entry_claim_later_verdicts(struct entry *entry);

#endif
