/* The report for a terminal: what failed and why, what was flaky, slow or skipped, then the totals. */
#ifndef WRITE_SUMMARY_H
#define WRITE_SUMMARY_H

#include "model/report.h"
#include "write/writer.h"

void summary_write(struct writer *writer, const struct tg_report *report);

#endif
