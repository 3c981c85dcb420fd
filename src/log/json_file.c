#include "log/json_file.h"

#include "base/memory.h"

#include <jansson.h>

enum { TITLE_LINES = 20 }; /* how far down the first record may be */

static struct span text_of(const json_t *record, const char *key)
{
    const json_t *const value = json_object_get(record, key);
    return json_is_string(value) ? (struct span){json_string_value(value), json_string_length(value)} : NO_SPAN;
}

static bool unwrap(struct json_file *file, const struct piece *piece)
{
    json_error_t error;
    json_t *const record = json_loadb(piece->text.start, piece->text.length, JSON_ALLOW_NUL, &error);
    if (!record && json_error_code(&error) == json_error_out_of_memory)
        memory_note_failure();
    const struct span text = text_of(record, "log");
    const struct span channel = text_of(record, "stream");
    const struct span time = text_of(record, "time");
    const bool is_record = text.length && time.length && span_starts(channel, "std");
    if (is_record) {
        const bool is_whole = span_last(text) == '\n';
        buffer_set(&file->line, time);
        buffer_add_byte(&file->line, ' ');
        buffer_add(&file->line, channel);
        buffer_add_text(&file->line, is_whole ? " F " : " P ");
        buffer_add(&file->line, text);
        buffer_add_text(&file->line, is_whole ? "" : "\n");
        file->splitter.number = piece->number;
        splitter_feed(&file->splitter, buffer_span(&file->line));
    }
    json_decref(record);
    return is_record;
}

void json_file_read(void *stage, const struct piece *piece)
{
    struct json_file *file = stage;
    if ((file->is_recognised || (piece->number <= TITLE_LINES && file->context->activity == ACTIVITY_IDLE)) &&
        span_starts(piece->text, "{\"") && unwrap(file, piece))
        file->is_recognised = true;
    else
        piece_pass(&file->splitter.next, piece);
}

void json_file_free(struct json_file *file)
{
    splitter_free(&file->splitter);
    buffer_free(&file->line);
}
