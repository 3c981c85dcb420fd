/* What makes two results, from different logs or reports, results of one test. */
#ifndef ANALYSIS_IDENTITY_H
#define ANALYSIS_IDENTITY_H

#include "base/buffer.h"
#include "model/report.h"

/* Replaces `key` with the classname, name and env, in a form on which logs and native reports agree. */
void identity_key(struct buffer *key, const struct tg_run *run, const struct tg_test *test);

/* The same without the env. */
void identity_names(struct buffer *key, const struct tg_run *run, const struct tg_test *test);

/* Whether any of its runs names an env. */
bool identity_has_envs(const struct tg_report *report);

/* Whether `run` follows `previous` in one log. */
bool identity_same_log(const struct tg_run *previous, const struct tg_run *run);

/* Results of one test that fall together count as their worst. Whether `test` is worse than `other`. */
bool identity_is_worse(const struct tg_run *run, const struct tg_test *test, const struct tg_run *other_run,
                       const struct tg_test *other);

/* The classname without the "__main__." of a script whose module is not known. */
struct span identity_classname(const struct tg_test *test);

/* A class or module fixture, a failed import and a collection error are reported as tests, but only when something
 * goes wrong, and they stand for many. For one of those, replaces `scope` with the dotted name of the class, module or
 * package. False for an ordinary test. */
bool identity_scope(struct buffer *scope, const struct tg_run *run, const struct tg_test *test);

enum { MOST_SCOPES = 32 };

/* The scopes that a test lies in. Of "a.b.C": a, a.b and a.b.C; and b and C, since unittest may name a failed import by
 * its last part alone. Returns how many. */
size_t identity_scopes_of(const struct tg_test *test, struct span scopes[MOST_SCOPES]);

#endif
