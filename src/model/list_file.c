#include "model/list_file.h"

#include "base/decoder.h"
#include "base/memory.h"
#include "base/utf8.h"

#include <errno.h>
#include <stdio.h>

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
static bool decode(struct list_file *file)
{
    const size_t failures = memory_failures();
    file->rest = buffer_span(&file->bytes);
    file->decoder = decoder_new(encoding_take_mark(&file->rest));
    file->rest = decoder_read(file->decoder, file->rest, true);
    return memory_failures() == failures;
}

static bool check_text(struct list_file *file)
{
    for (struct span rest = file->rest, line; span_split(&rest, '\n', &line);) {
        file->line++;
        if (!utf8_is_valid(line) || span_find_byte(line, '\0') != NOT_FOUND)
            return list_file_reject(file, "this is not text in UTF-8, or in UTF-16 with a byte order mark");
    }
    file->line = 0;
    return true;
}

bool list_file_open(struct list_file *file, const char *path, struct buffer *problem)
{
    *file = (struct list_file){.problem = problem};
    return read_whole(&file->bytes, path, problem) && decode(file) && check_text(file);
}

struct span list_file_past_blanks(struct span text)
{
    do
        text = span_from(text, span_count_leading(text, " \t\r\n"));
    while (span_skip(&text, UTF8_BYTE_ORDER_MARK));
    return text;
}

bool list_file_next(struct list_file *file, struct span *entry)
{
    for (;;) {
        if (!file->rest_of_line.length) {
            if (!span_split(&file->rest, '\n', &file->rest_of_line))
                return false;
            file->line++;
        }
        *entry = span_head(file->rest_of_line, span_find(file->rest_of_line, 0, UTF8_BYTE_ORDER_MARK));
        file->rest_of_line = span_from(file->rest_of_line, entry->length + strlen(UTF8_BYTE_ORDER_MARK));
        while (span_last(*entry) == '\r')
            entry->length--;
        *entry = span_trim(*entry);
        if (entry->length)
            return true;
    }
}

bool list_file_reject(const struct list_file *file, const char *cause)
{
    buffer_format(file->problem, "line %zu: %s", file->line, cause);
    return false;
}

void list_file_close(struct list_file *file)
{
    decoder_free(file->decoder);
    buffer_free(&file->bytes);
}
