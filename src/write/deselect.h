/* pytest's arguments for leaving the report's tests out. */
#ifndef WRITE_DESELECT_H
#define WRITE_DESELECT_H

#include "model/report.h"
#include "write/writer.h"

void deselect_write(struct writer *writer, const struct tg_report *report);

#endif
