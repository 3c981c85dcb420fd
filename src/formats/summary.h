/* The report for a terminal: what failed and why, what was flaky, slow or skipped, then the totals. */
#ifndef FORMATS_SUMMARY_H
#define FORMATS_SUMMARY_H

#include "formats/writer.h"
#include "model/report.h"

void summary_write(struct writer *writer, const struct tg_report *report);

#endif
