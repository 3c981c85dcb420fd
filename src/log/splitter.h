/* Text into pieces. LF ends a line. A lone CR ends a piece too, since a terminal would overwrite what came before
 * and that may be a test's name; but only LF advances the line number, as in an editor. A log with no LF in
 * its first MiB is another matter: there each CR ends a line, until an LF comes. */
#ifndef LOG_SPLITTER_H
#define LOG_SPLITTER_H

#include "base/clip.h"
#include "log/piece.h"

struct splitter {
    struct piece_sink next;
    struct clip partial; /* a piece that began in an earlier chunk, or is too long */
    enum line_ends { ENDS_UNKNOWN, ENDS_LF, ENDS_CR } ends;
    struct buffer head; /* held back while that is unknown */
    size_t number;
    struct line_clock clock; /* for the pieces that end in the text being fed */
    size_t first_cut;        /* the first line that was too long; 0 if none */
    bool after_return;
    bool saw_bare_newline;
};

struct splitter splitter_new(struct piece_sink next, enum line_ends ends);
void splitter_feed(struct splitter *splitter, struct span text);
void splitter_finish(struct splitter *splitter);
void splitter_free(struct splitter *splitter);

#endif
