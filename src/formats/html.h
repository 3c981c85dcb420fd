/* One self-contained page. This file writes its data; html/report.js shows it. */
#ifndef FORMATS_HTML_H
#define FORMATS_HTML_H

#include "formats/writer.h"
#include "model/report.h"

void html_write(struct writer *writer, const struct tg_report *report);

#endif
