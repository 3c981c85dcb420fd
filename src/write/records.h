/* What each type of record holds, in JSON Lines and for --columns. model/columns.c and testglean(5) list the keys. */
#ifndef WRITE_RECORDS_H
#define WRITE_RECORDS_H

#include "analysis/triage.h"
#include "write/rows.h"

void record_add_run(struct fields *fields, const struct tg_run *run, enum tg_verdict verdict,
                    const tg_options *options);
void record_add_test(struct fields *fields, const struct tg_run *run, const struct tg_test *test,
                     struct buffer *scratch);
void record_add_empty_log(struct fields *fields, const struct empty_log *log, const tg_options *options);

void records_of_triage(struct rows *rows, const struct tg_triage *triage);

#endif
