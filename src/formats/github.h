/* GitHub Actions workflow commands that annotate failures, no more of them than one step may show. */
#ifndef FORMATS_GITHUB_H
#define FORMATS_GITHUB_H

#include "formats/writer.h"
#include "model/report.h"

void github_write(struct writer *writer, const struct tg_report *report);

#endif
