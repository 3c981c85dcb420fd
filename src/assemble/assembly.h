/* What is shared while the runs of one log are put together. */
#ifndef ASSEMBLE_ASSEMBLY_H
#define ASSEMBLE_ASSEMBLY_H

#include "base/clip.h"
#include "base/digests.h"
#include "base/patterns.h"
#include "log/line.h"
#include "model/options.h"
#include "model/reading.h"

struct assembly {
    struct reading *reading;
    const tg_options *options;
    struct arena *arena; /* the report's */
    const char *source;
    struct patterns patterns;
    struct pattern *env_pattern; /* the user's, or NULL */
    struct buffer scratch;
    struct buffer parser_scratch;

    /* Neighbouring tests share these. */
    const char *latest_classname;
    const char *latest_file;
    struct span latest_parent; /* a node id up to its name; empty if it has none */

    struct explanation *explanation; /* NULL unless it is asked for */
    struct digests failing_lines;    /* that the audit has accounted for */
    struct stream_end end;           /* of the log as a whole, by the caller's word */
    bool has_failed;                 /* likewise */
    bool is_abandoned;               /* no report is wanted any more */
};

struct assembly assembly_new(struct reading *reading);
void assembly_free(struct assembly *assembly);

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

#endif
