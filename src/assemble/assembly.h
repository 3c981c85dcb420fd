/* What is shared while the runs of one log are put together. */
#ifndef ASSEMBLE_ASSEMBLY_H
#define ASSEMBLE_ASSEMBLY_H

#include "base/clip.h"
#include "base/patterns.h"
#include "model/options.h"
#include "model/reading.h"

struct assembly {
    struct reading *reading;
    const tg_options *options;
    struct arena *arena; /* the report's */
    const char *source;
    struct patterns patterns;
    struct buffer scratch;

    /* Neighbouring tests share these. */
    const char *latest_classname;
    const char *latest_file;
    struct span latest_parent; /* a node id up to its name; empty if it has none */
};

struct assembly assembly_new(struct reading *reading);
void assembly_free(struct assembly *assembly);

/* What is made from now on goes to `arena`. */
void assembly_use_arena(struct assembly *assembly, struct arena *arena);

/* A new test that counts towards the limit, or NULL. */
struct tg_test *assembly_new_test(struct assembly *assembly, size_t line);

/* For gathering a test's text. It is never so small that a traceback could not be understood. */
struct clip assembly_clip(const struct assembly *assembly);

/* A copy within --max-output, without blank lines at either end; NULL if nothing is left. */
const char *assembly_keep(struct assembly *assembly, struct span text);

/* Likewise, of the first line. */
const char *assembly_keep_line(struct assembly *assembly, struct span text);

/* A copy of the text that the format gives. */
const char *assembly_sentence(struct assembly *assembly, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For a "%.*s" in such a format. A reason from the log is cut to a length that a sentence can bear. */
#define REASON_ARGUMENTS(text) (int)span_head_utf8(text, 400).length, (text).length ? (text).start : ""

/* Sets the test's message to the first line of `text`, or to none. */
void test_set_message(struct assembly *assembly, struct tg_test *test, struct span text);

/* The seconds are the runner's own. */
static inline void test_set_duration(struct tg_test *test, double seconds)
{
    test->duration = seconds;
    test->duration_source = DURATION_RUNNER;
}

/* Adds an earlier attempt to `test`. *latest is the last one so far, or NULL, and is moved on. */
void test_add_attempt(struct assembly *assembly, struct tg_test *test, struct tg_test **latest,
                      struct tg_test *attempt);

#endif
