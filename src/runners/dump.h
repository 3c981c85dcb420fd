/* Tracebacks and stack dumps outside any run. Dots say too little to start a run, so the dump of a crash may be the
 * only sign that there was one; and a test script that fails to import prints nothing else. */
#ifndef RUNNERS_DUMP_H
#define RUNNERS_DUMP_H

#include "base/clip.h"
#include "runners/parser.h"

struct dump {
    struct clip text; /* empty between dumps; set its limit before use */
    size_t line;
    struct counts dots; /* that began the lines before it */
    size_t dots_line;
    bool after_frame;
    bool is_complete;
};

/* Takes a line that no run wants. Returns whether it is part of a dump. */
bool dump_read(struct dump *dump, const struct line *line);

/* Whether `line` is no part of the dump that has begun. */
bool dump_ends_before(const struct dump *dump, const struct line *line);

/* The parser whose run the dump shows to have died, or NULL. */
const struct parser *dump_parser(const struct dump *dump, struct patterns *patterns);

/* Emits that run, but for its end. */
void dump_emit(const struct dump *dump, struct event_sink *sink);

void dump_clear(struct dump *dump);

#endif
