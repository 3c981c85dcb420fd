/* PCRE2 patterns with named groups. A pattern holds its latest match, so it serves one thread at a time. */
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/buffer.h"

struct pattern;

enum pattern_kind {
    PATTERN_BYTES,       /* one of ours, matched byte by byte; its code is kept, so never make one from input */
    PATTERN_USER,        /* a user's, matched by character, anywhere */
    PATTERN_USER_PREFIX, /* a user's, matched at the start only */
};

/* NULL on failure; a syntax error is described in `problem`, which may be NULL. */
struct pattern *pattern_new(const char *source, enum pattern_kind kind, struct buffer *problem);

bool pattern_has_group(const struct pattern *pattern, const char *name);

bool pattern_match(struct pattern *pattern, struct span text);

/* Whether a match was ever abandoned at one of PCRE2's limits, so that its "no" proves nothing. A user's pattern
 * matches nothing from then on, since it might take as long over every line. */
bool pattern_gave_up(const struct pattern *pattern);

/* The kinds of the patterns that gave up on this thread since the last call, as bits. The parser reports them for all
 * code that reads a log, which therefore need not ask. */
unsigned pattern_take_abandoned(void);

/* From the latest successful match: a named group, empty if it took no part, and where the match lies. */
struct span pattern_group(const struct pattern *pattern, const char *name);
size_t pattern_start(const struct pattern *pattern);
size_t pattern_end(const struct pattern *pattern);

void pattern_free(struct pattern *pattern);

#endif
