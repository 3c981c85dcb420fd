/* A history as a page, with a grid of tests by runs. */
#ifndef WRITE_COMPARE_GRID_H
#define WRITE_COMPARE_GRID_H

#include "analysis/ranking.h"
#include "write/writer.h"

void grid_write(struct writer *writer, const struct ranking *ranking);

#endif
