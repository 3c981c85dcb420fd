/* What members of unittest's family print and unittest itself does not. Their shapes are in ../shapes.c. */
#ifndef RUNNERS_UNITTEST_DIALECTS_DIALECTS_H
#define RUNNERS_UNITTEST_DIALECTS_DIALECTS_H

#include "runners/unittest/unittest.h"

/* These two are for text that is none of unittest's words. Any duration has been taken off. */
bool nose_read_result(struct span text, struct result *result);
bool xmlrunner_read_result(struct span text, struct result *result);

/* Returns whether the name was one of nose's own. */
bool nose_correct_name(struct name *name);

/* A generated test, or one known by its docstring, is not named after its function. */
bool nose_is_in_test(struct span text, struct span name);

/* It lists an unexpected success as the address of an object. */
bool xmlrunner_names_no_test(struct span heading);

/* Reads "[ RUN      ] T.test_a", or the result of a fixture, which has no such line. */
bool absltest_read_line(struct builder *builder, size_t index, struct test_line *line);

/* The result that a line gives `test`, if any. */
struct result absltest_result(struct builder *builder, size_t index, const struct tg_test *test);

/* Whether lines that no closing line follows are those of GoogleTest, which absltest imitates. */
bool absltest_is_googletest(const struct range *range);

/* For a test that is to be run again by the word of the line at `retry`. Returns whether this attempt is counted as an
 * expected failure or an unexpected success, and then gives it its status and its traceback. */
bool pytorch_set_aside(struct unittest *unittest, struct tg_test *test, size_t retry, size_t end);

/* It prints "OK" or "FAILED (failures=3)", and no other count. */
bool testtools_joins_failures(const struct range *range, const struct counts *counts);

/* Reads the name in a heading. A subtest's is "m.T.test_a (i=1)" there, if the run is one of its own. */
struct name testtools_name_of(const struct range *range, struct span text);

/* A test's attachments, each as "name: {{{text}}}", stand above its traceback and may hold others. */
struct span testtools_without_attachments(struct span text);

#endif
