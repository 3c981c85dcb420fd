/* A history as a page, with a grid of tests by runs. */
#ifndef FORMATS_COMPARE_GRID_H
#define FORMATS_COMPARE_GRID_H

#include "analysis/ranking.h"
#include "formats/writer.h"

void grid_write(struct writer *writer, const struct ranking *ranking);

#endif
