/* A diff for people. */
#ifndef WRITE_COMPARE_DIFF_TEXT_H
#define WRITE_COMPARE_DIFF_TEXT_H

#include "analysis/diff.h"
#include "write/writer.h"

void diff_write_summary(struct writer *writer, const struct diff *diff);
void diff_write_markdown(struct writer *writer, const struct diff *diff);

#endif
