/* CSV: a row for each test, and one for each run that failed through no test's fault. */
#ifndef WRITE_CSV_H
#define WRITE_CSV_H

#include "analysis/triage.h"
#include "write/writer.h"

void csv_write(struct writer *writer, const struct tg_report *report);

/* Without the header. */
void csv_write_rows(struct writer *writer, const struct tg_report *report);

void csv_write_triage(struct writer *writer, const struct tg_triage *triage);

/* False, with a diagnostic, if --columns names a key that such a row lacks. */
bool csv_check_columns(const tg_options *options, enum row_kind kind);

#endif
