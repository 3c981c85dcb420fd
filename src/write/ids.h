/* Test ids as their runner takes them on its command line: one a line, or each ended by NUL. */
#ifndef WRITE_IDS_H
#define WRITE_IDS_H

#include "model/report.h"
#include "write/writer.h"

/* Adds the argument that runs this test again, and its terminator. */
void ids_add(struct writer *writer, const struct runner *runner, const char *id, const char *classname,
             const char *name);

/* Each argument once, in report order. */
void ids_write(struct writer *writer, const struct tg_report *report);

#endif
