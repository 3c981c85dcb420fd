/* What a CI system's own lines do to the streams: they end them, say why, and announce repeated text. */
#ifndef LOG_MARKERS_H
#define LOG_MARKERS_H

#include "log/match.h"
#include "log/stream.h"

/* Acts on a line that arrived at `stream` and matched a marker. Returns the stream that should still read `line`, whose
 * text may have lost the marker, or NULL. */
struct stream *marker_obey(struct stream_tree *tree, struct stream *stream, const struct envelope_match *marker,
                           struct line *line);

/* If `line` repeats earlier text, the name of the system that repeats it; else NULL. Call it for each line of a stream
 * whose `echo` is set. */
const char *marker_find_echo(struct stream *stream, const struct line *line);

/* A runner's own line shows that its run goes on: the words that seemed to end it were a test's. */
void marker_withdraw_end(struct stream *stream, const struct line *line, const struct line_sink *sink);

#endif
