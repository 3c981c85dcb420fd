#include "model/list_file.h"

#include "base/memory.h"

#include <errno.h>
#include <stdio.h>
#include <unicode/ucnv.h>

enum { STEP = 1 << 16, MOST_BYTES = 1 << 29 };

static bool read_whole(struct buffer *bytes, const char *path, struct buffer *problem)
{
    FILE *stream = fopen(path, "rb");
    while (stream && !feof(stream) && !ferror(stream) && bytes->length <= MOST_BYTES && buffer_reserve(bytes, STEP))
        bytes->length += fread(bytes->bytes + bytes->length, 1, STEP, stream);
    const bool is_whole = stream && feof(stream) && bytes->length <= MOST_BYTES;
    if (!is_whole)
        buffer_add_text(problem, bytes->length > MOST_BYTES ? "a list may hold at most 512 MiB" : strerror(errno));
    if (stream)
        fclose(stream);
    return is_whole;
}

/* Only a byte order mark tells of an encoding other than UTF-8. */
static bool decode(struct buffer *bytes)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark = 0;
    const int32_t length = (int32_t)bytes->length;
    const char *encoding = ucnv_detectUnicodeSignature(bytes->bytes, length, &mark, &status);
    if (!encoding)
        return true;
    struct buffer text = {0};
    if (!buffer_reserve(&text, 3 * bytes->length))
        return false;
    text.length =
        (size_t)ucnv_convert("UTF-8", encoding, text.bytes, 3 * length, bytes->bytes + mark, length - mark, &status);
    buffer_free(bytes);
    *bytes = text;
    if (U_FAILURE(status))
        memory_note_failure();
    return U_SUCCESS(status);
}

static bool check_text(struct list_file *file)
{
    const uint8_t *const bytes = (const uint8_t *)file->text.bytes;
    const int32_t length = (int32_t)file->text.length;
    file->line = 1;
    for (int32_t at = 0; at < length;) {
        UChar32 code = 0;
        U8_NEXT(bytes, at, length, code);
        if (code <= 0)
            return list_file_reject(file, "this is not text in UTF-8, or in UTF-16 with a byte order mark");
        file->line += code == '\n';
    }
    file->line = 0;
    return true;
}

bool list_file_open(struct list_file *file, const char *path, struct buffer *problem)
{
    *file = (struct list_file){.problem = problem};
    if (!read_whole(&file->text, path, problem) || !decode(&file->text))
        return false;
    file->rest = buffer_span(&file->text);
    return check_text(file);
}

bool list_file_next(struct list_file *file, struct span *entry)
{
    while (span_split(&file->rest, '\n', entry)) {
        file->line++;
        while (span_last(*entry) == '\r')
            entry->length--;
        *entry = span_trim(*entry);
        if (entry->length)
            return true;
    }
    return false;
}

bool list_file_reject(const struct list_file *file, const char *cause)
{
    buffer_format(file->problem, "line %zu: %s", file->line, cause);
    return false;
}

void list_file_close(struct list_file *file)
{
    buffer_free(&file->text);
}
