/* Names as dashboards need them: not empty, unique, and short enough. */
#ifndef WRITE_JUNIT_NAMES_H
#define WRITE_JUNIT_NAMES_H

#include "base/buffer.h"
#include "base/digests.h"
#include "base/table.h"
#include "model/arena.h"

/* The pairs given out so far, and the latest. A zeroed set is empty. */
struct junit_names {
    struct buffer classname;
    struct buffer name;
    struct digests used;
    struct table repeated; /* from the digest of a pair used more than once to the number of its uses */
    struct arena keys;
    /* Neighbours mostly share a classname, so what follows from it is worked out once. */
    const char *given_classname; /* set it to NULL when the prefix changes */
    uint64_t classname_hash;
    struct buffer escaped_classname;
};

/* Leaves in `names` a pair that it has not given before: a repeat ends in " (2)", and a pair too long for Codecov is
 * cut and ends in a digest of the whole. `prefix` may be empty. The text of `classname` never changes. */
void junit_names_choose(struct junit_names *names, struct span prefix, const char *classname, const char *name);

/* Replaces `out` with the value of --suite-name or --prefix, in which "{env}" stands for `env`. Without an env it is
 * left out, and so is a separator next to it. Either may be NULL. */
void junit_names_expand(struct buffer *out, const char *pattern, const char *env);

/* A hint that `name` comes next, probably with the latest classname. In a huge run it spares a wait for memory. */
void junit_names_expect(const struct junit_names *names, const char *name);

/* Leaves the set empty and usable. */
void junit_names_free(struct junit_names *names);

#endif
