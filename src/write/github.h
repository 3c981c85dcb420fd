/* GitHub Actions workflow commands that annotate failures, no more of them than one step may show. */
#ifndef WRITE_GITHUB_H
#define WRITE_GITHUB_H

#include "model/report.h"
#include "write/writer.h"

void github_write(struct writer *writer, const struct tg_report *report);

#endif
