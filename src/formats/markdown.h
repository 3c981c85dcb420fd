/* GitHub-flavoured Markdown for step summaries and pull requests: failures first, and always under 1 MiB. */
#ifndef FORMATS_MARKDOWN_H
#define FORMATS_MARKDOWN_H

#include "formats/writer.h"
#include "model/report.h"

void markdown_write(struct writer *writer, const struct tg_report *report);

#endif
