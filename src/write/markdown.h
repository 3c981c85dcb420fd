/* GitHub-flavoured Markdown for step summaries and pull requests: failures first, and always under 1 MiB. */
#ifndef WRITE_MARKDOWN_H
#define WRITE_MARKDOWN_H

#include "model/report.h"
#include "write/writer.h"

void markdown_write(struct writer *writer, const struct tg_report *report);

#endif
