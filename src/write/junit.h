/* JUnit XML: one flat testsuite for each run. testglean(5) describes it. */
#ifndef WRITE_JUNIT_H
#define WRITE_JUNIT_H

#include "model/report.h"
#include "write/writer.h"

void junit_write(struct writer *writer, const struct tg_report *report);

#endif
