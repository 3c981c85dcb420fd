/* The Common Test Report Format, one test a line. */
#ifndef WRITE_CTRF_H
#define WRITE_CTRF_H

#include "model/report.h"
#include "write/writer.h"

void ctrf_write(struct writer *writer, const struct tg_report *report);

#endif
