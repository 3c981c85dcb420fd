/* Each line of the log beside what it was taken for. */
#ifndef WRITE_EXPLAIN_H
#define WRITE_EXPLAIN_H

#include "model/report.h"
#include "write/writer.h"

void explain_write(struct writer *writer, const struct tg_report *report);

#endif
