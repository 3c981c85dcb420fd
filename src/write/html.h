/* One self-contained page. This file writes its data; html/report.js shows it. */
#ifndef WRITE_HTML_H
#define WRITE_HTML_H

#include "model/report.h"
#include "write/writer.h"

void html_write(struct writer *writer, const struct tg_report *report);

#endif
