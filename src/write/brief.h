/* A few lines for each failure, of which the first is "FILE:LINE: ID: EXCEPTION: MESSAGE". */
#ifndef WRITE_BRIEF_H
#define WRITE_BRIEF_H

#include "model/report.h"
#include "write/writer.h"

void brief_write(struct writer *writer, const struct tg_report *report);

#endif
