/* JUnit XML: one flat testsuite for each run. testglean(5) describes it. */
#ifndef FORMATS_JUNIT_H
#define FORMATS_JUNIT_H

#include "formats/writer.h"
#include "model/report.h"

void junit_write(struct writer *writer, const struct tg_report *report);

#endif
