/* What each type of record holds, in JSON Lines and for --columns. model/columns.c and testglean(5) list the keys. */
#ifndef WRITE_RECORDS_H
#define WRITE_RECORDS_H

#include "analysis/triage.h"
#include "write/fields.h"

void record_add_run(struct fields *fields, const struct tg_run *run);

/* The keys that all tests of a run share, which come first, and the rest. */
void record_add_test_opening(struct fields *fields, const struct tg_run *run);
void record_add_test(struct fields *fields, const struct tg_run *run, const struct tg_test *test,
                     struct buffer *scratch);

/* For each row of the triage, `start` gives the fields to fill, and `end` takes them. */
struct record_sink {
    struct fields (*start)(void *user);
    void (*end)(void *user, struct fields *fields);
    void *user;
};

void records_of_triage(const struct tg_triage *triage, const struct record_sink *sink);

#endif
