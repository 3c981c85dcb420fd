/* The Common Test Report Format, one test a line. */
#ifndef FORMATS_CTRF_H
#define FORMATS_CTRF_H

#include "formats/writer.h"
#include "model/report.h"

void ctrf_write(struct writer *writer, const struct tg_report *report);

#endif
