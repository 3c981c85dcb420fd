/* What members of unittest's family print and unittest itself does not. */
#ifndef RUNNERS_UNITTEST_DIALECTS_H
#define RUNNERS_UNITTEST_DIALECTS_H

#include "runners/unittest/progress.h"

/* absltest's "[ RUN      ] T.test_a" and "[       OK ] T.test_a". False if the line is neither. */
bool absl_read(struct progress *progress, const struct line *line, enum progress_event *event);

/* PyTorch's "    test_a failed - num_retries_left: 3". False if the line is not that. */
bool pytorch_read_retry(struct progress *progress, const struct line *line, enum progress_event *event);

/* `after` is what followed that line: the traceback, if the attempt was set aside. */
void pytorch_end_attempt(struct gleaning *gleaning, struct entry *entry, struct span after);

/* A doctest is described as "f (m)" or by its file's path, over the line "Doctest: m.f". */
struct description doctest_description(struct span first_line, struct span doctest_name);

/* Whether a line could be such a path, or the "m.test_a" that nose2 puts over a docstring or a case's arguments. */
bool may_name_a_file_or_case(struct span text);

/* regrtest also fails for what no runner reports, such as a module that cannot be imported. At its last line, adds a
 * run that says so, unless one of the runs from line `since` on has failed. */
void regrtest_read_result(struct findings *findings, const struct line *line, size_t since);

/* Whether the line names the module whose tests follow, as regrtest and PyTorch do. *module is then that name, or NULL
 * if the module's output has ended. */
bool module_hint_read(struct gleaning *gleaning, struct span text, const char **module);

#endif
