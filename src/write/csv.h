/* CSV: one row a line, RFC 4180 quoting, LF. */
#ifndef WRITE_CSV_H
#define WRITE_CSV_H

#include "model/report.h"
#include "write/writer.h"

/* One text cell, empty for NULL, with an apostrophe before what a spreadsheet would run as a formula. */
void csv_add_text(struct buffer *out, const char *text);

/* One number cell, empty if negative. */
void csv_add_seconds(struct buffer *out, double seconds);

void csv_write(struct writer *writer, const struct tg_report *report);

/* Without the header. */
void csv_write_rows(struct writer *writer, const struct tg_report *report);

void csv_write_triage(struct writer *writer, const struct tg_triage *triage);

/* False, with a diagnostic, if --columns names a key that such a row lacks. */
bool csv_check_columns(const tg_options *options, enum row_kind kind);

#endif
