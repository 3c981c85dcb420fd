#include "base/utf8.h"

#include "base/memory.h"

#include <unicode/ucnv.h>

void utf8_add_repaired(struct buffer *buffer, struct span bytes)
{
    bytes = span_head(bytes, INT32_MAX / 4);
    const size_t room = 3 * bytes.length + 1;
    if (!bytes.length || !buffer_reserve(buffer, room))
        return;
    UErrorCode error = U_ZERO_ERROR;
    const int32_t length = ucnv_convert("UTF-8", "UTF-8", buffer->bytes + buffer->length, (int32_t)room, bytes.start,
                                        (int32_t)bytes.length, &error);
    if (U_SUCCESS(error))
        buffer->length += (size_t)length;
    else
        memory_note_failure();
}
