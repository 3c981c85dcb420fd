/* What the runners share while they read one log. */
#ifndef RUNNERS_GLEANING_H
#define RUNNERS_GLEANING_H

#include "base/clip.h"
#include "base/pattern.h"
#include "model/options.h"
#include "model/reading.h"

enum { MOST_PATTERNS = 24 };

struct gleaning {
    struct reading *reading;
    struct arena *arena; /* the report's */
    const char *source;
    const char *latest_classname;
    struct {
        struct span parent; /* a pytest id up to its name; empty if it has none */
        const char *classname;
        const char *file;
    } latest_node;
    struct buffer scratch;
    struct {
        const char *source;
        struct pattern *compiled;
    } patterns[MOST_PATTERNS];
    bool abandoned; /* no report is wanted any more */
};

struct gleaning gleaning_new(struct reading *reading);
void gleaning_free(struct gleaning *gleaning);

/* The pattern if it matches, or NULL. `source` is a constant, which is compiled when first needed. */
const struct pattern *gleaning_match(struct gleaning *gleaning, const char *source, struct span text);

/* A new test that counts towards the limit, or NULL. */
struct tg_test *gleaning_test(struct gleaning *gleaning, size_t line);

/* Shares the copy among neighbouring tests. */
const char *gleaning_classname(struct gleaning *gleaning, struct span classname);

/* For gathering a test's text. It is never so small that a traceback could not be understood. */
struct clip gleaning_clip(const struct gleaning *gleaning);

/* A copy within --max-output, without blank lines at either end; NULL if nothing is left. */
const char *gleaning_keep(struct gleaning *gleaning, struct span text);

/* A copy of the first line, within --max-output, or NULL. */
const char *gleaning_keep_line(struct gleaning *gleaning, struct span text);

/* Drops the output that --capture does not want, of the test and of its earlier attempts. */
void gleaning_apply_capture(const struct gleaning *gleaning, const struct tg_run *run, struct tg_test *test);

#endif
