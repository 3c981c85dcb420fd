/* Reading the command's output as a log. */
#ifndef EXEC_TEXT_H
#define EXEC_TEXT_H

#include "base/clip.h"
#include "exec/recording.h"
#include "parser/parser.h"

/* Of one attempt. It must not move after text_start. */
struct text {
    const struct recording *recording;
    tg_options options; /* the caller's, with callbacks of its own */
    tg_parser *parser;
    struct input_usage usage;
    const char *reason; /* why the output has ended, or NULL */
    const char *error;  /* why it could not all be read, or NULL */
    /* A parser gives no runs before its end, so the reports in the meantime read this again. It has the output but for
     * that of recorded runs, of which it has only the line ends. */
    struct clip unrecorded;
};

void text_start(struct text *text, const struct recording *recording);

/* `bytes` end so many `lines`. Returns whether text_so_far may now give something else. */
bool text_feed(struct text *text, struct span bytes, size_t lines);

/* The caller frees the report, which may be NULL. */
tg_report *text_so_far(const struct text *text);

/* Likewise. It frees all else. */
tg_report *text_finish(struct text *text, const char *reason);

#endif
