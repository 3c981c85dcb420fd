/* Reading and writing pipes and terminals without being held up by their other end. */
#ifndef OS_STREAMS_H
#define OS_STREAMS_H

#include <stddef.h>

enum stream_state { STREAM_READY, STREAM_QUIET, STREAM_INTERRUPTED };

/* Waits until a read would return at once, with bytes, the end or an error. A signal cuts the wait short. */
enum stream_state stream_await_input(int descriptor, int milliseconds);

/* Waits about a tick at most. Returns how much it wrote, which may be 0; or -1 with errno set. */
ptrdiff_t stream_write_some(int descriptor, const void *bytes, size_t size);

/* From now on, what is written to the descriptor is dropped. */
void stream_discard(int descriptor);

#endif
