/* Times of day and ISO 8601 stamps, whatever the time zone and locale. */
#ifndef BASE_STAMP_H
#define BASE_STAMP_H

#include "base/buffer.h"

/* Takes "10:11:12", with any decimals after a dot or a comma, off *text, as seconds since midnight. */
bool stamp_take_time(struct span *text, double *seconds);

/* Takes "2025-03-04T10:11:12.5Z" off *text, as seconds since 1970. A space may stand for the T; the zone may be an
 * offset, or absent for UTC. */
bool stamp_take(struct span *text, double *seconds);

/* The latest stamp up to its second, which the next line's mostly repeats. A zeroed memo is empty. */
struct stamp_memo {
    char text[sizeof "2025-03-04T10:11:12" - 1];
    unsigned days;
    unsigned time_of_day;
};

/* As stamp_take, for one stamp of many. */
bool stamp_take_next(struct stamp_memo *memo, struct span *text, double *seconds);

/* Adds "2025-03-04T10:11:12Z". */
void stamp_add(struct buffer *buffer, double seconds);

#endif
