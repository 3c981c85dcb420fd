/* What makes two results, from different logs or reports, results of one test. */
#ifndef ANALYSIS_IDENTITY_H
#define ANALYSIS_IDENTITY_H

#include "base/buffer.h"
#include "model/report.h"

/* Replaces `key` with the classname and name, in a form on which logs and native reports agree. */
void identity_key(struct buffer *key, const struct tg_run *run, const struct tg_test *test);

/* The classname without the "__main__." of a script whose module is not known. */
struct span identity_classname(const struct tg_test *test);

/* A class or module fixture, a failed import and a collection error are reported as tests, but only when something
 * goes wrong, and they stand for many. For one of those, replaces `scope` with the dotted name of the class, module or
 * package. False for an ordinary test. */
bool identity_scope(struct buffer *scope, const struct tg_run *run, const struct tg_test *test);

#endif
