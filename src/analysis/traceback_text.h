/* The lines of a stored traceback, as Python or pytest wrote it. */
#ifndef ANALYSIS_TRACEBACK_TEXT_H
#define ANALYSIS_TRACEBACK_TEXT_H

#include "base/span.h"

struct frame {
    struct span file;
    size_t line; /* 0 for no frame */
    struct span statement;
};

enum traceback_line_kind {
    TRACEBACK_TEXT,
    TRACEBACK_FRAME,
    TRACEBACK_EXCEPTION, /* the first line of one */
    TRACEBACK_CHAIN,     /* "During handling of the above exception" */
    TRACEBACK_MEMBER,    /* a rule before or after a member of a group */
    TRACEBACK_HEADING,   /* of a further failure of the same test */
};

struct traceback_line {
    enum traceback_line_kind kind;
    struct span text; /* without the margin of a group */
    struct frame frame;
};

struct traceback_text {
    struct span rest;
    struct span marked; /* pytest's latest "> statement", whose place is still to come */
    bool has_group;
    bool awaits_exception;
    bool follows_error_line;
};

struct traceback_text traceback_text_open(const char *details);

bool traceback_text_next(struct traceback_text *text, struct traceback_line *line);

/* Whether pytest marked the line with its "E". */
bool is_error_line(struct span line);

/* The line without that mark and the blanks after it. */
struct span without_error_mark(struct span line);

#endif
