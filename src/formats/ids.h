/* Test ids as their runner takes them on its command line: one a line, or each ended by NUL. */
#ifndef FORMATS_IDS_H
#define FORMATS_IDS_H

#include "formats/writer.h"
#include "model/report.h"

/* Adds the argument that runs this test again, and its terminator. */
void ids_add(struct writer *writer, enum runner_kind runner, const char *id, const char *classname, const char *name);

/* Each argument once, in report order. */
void ids_write(struct writer *writer, const struct tg_report *report);

#endif
