/* One line of the short summary: "FAILED tests/test_a.py::test_b - KeyError: 'a'". */
#ifndef RUNNERS_PYTEST_SUMMARY_LINE_H
#define RUNNERS_PYTEST_SUMMARY_LINE_H

#include "runners/pytest/outcome.h"

struct summary_line {
    struct outcome outcome; /* its place is WORD_ALONE for one of pytest's words, and WORD_NONE for an unknown one */
    struct span rest;       /* from the id on; empty if a subtest's description runs over the end of the line */
};

bool summary_line_read(struct span text, struct summary_line *line);

/* The likeliest length of the id that the rest starts with, if nothing else tells. */
size_t summary_line_id_length(struct span rest);

#endif
