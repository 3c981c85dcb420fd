/* A diff for people. */
#ifndef FORMATS_COMPARE_DIFF_TEXT_H
#define FORMATS_COMPARE_DIFF_TEXT_H

#include "analysis/diff.h"
#include "formats/writer.h"

void diff_write_summary(struct writer *writer, const struct diff *diff);
void diff_write_markdown(struct writer *writer, const struct diff *diff);

#endif
