/* The keys and values of one record, as a JSON object or as the cells that --columns picks from. */
#ifndef WRITE_FIELDS_H
#define WRITE_FIELDS_H

#include "write/json.h"

enum { MOST_FIELDS = 48 };

/* Where each value starts in the text. A value is terminated there; it is plain for a string, and otherwise JSON. */
struct cells {
    struct field {
        const char *key;
        size_t start;
    } items[MOST_FIELDS];
    size_t count;
};

struct fields {
    struct buffer *out;
    struct cells *cells; /* NULL for JSON */
    char separator;      /* before the next key of a JSON object */
};

static inline struct fields fields_as_json(struct buffer *out)
{
    return (struct fields){out, NULL, '{'};
}

/* Empties both. */
struct fields fields_as_cells(struct buffer *out, struct cells *cells);

void fields_start_cell(struct fields *fields, const char *key);

/* The caller then adds the value to fields->out, as JSON. */
static inline void fields_add_key(struct fields *fields, const char *key)
{
    if (fields->cells) {
        fields_start_cell(fields, key);
        return;
    }
    const size_t length = strlen(key);
    if (fields->out->capacity - fields->out->length > length + 4 || buffer_reserve(fields->out, length + 4)) {
        char *at = fields->out->bytes + fields->out->length;
        at[0] = fields->separator;
        at[1] = at[length + 2] = '"';
        memcpy(at + 2, key, length); /* NOLINT(bugprone-not-null-terminated-result) */
        at[length + 3] = ':';
        fields->out->length += length + 4;
    }
    fields->separator = ',';
}

/* Null is an empty cell. */
static inline void fields_add_text(struct fields *fields, const char *key, const char *text)
{
    fields_add_key(fields, key);
    (fields->cells ? buffer_add_text : json_add_text)(fields->out, text);
}

static inline void fields_add_count(struct fields *fields, const char *key, size_t count)
{
    fields_add_key(fields, key);
    buffer_add_count(fields->out, count);
}

/* Null for 0. */
static inline void fields_add_line(struct fields *fields, const char *key, size_t line)
{
    fields_add_key(fields, key);
    if (line || !fields->cells)
        json_add_line(fields->out, line);
}

/* Null if negative. */
static inline void fields_add_seconds(struct fields *fields, const char *key, double seconds)
{
    fields_add_key(fields, key);
    if (seconds >= 0 || !fields->cells)
        json_add_seconds(fields->out, seconds);
}

void fields_add_flag(struct fields *fields, const char *key, bool flag);

void fields_end(struct fields *fields);

/* The place of a key among the cells, or NOT_FOUND. */
size_t fields_find(const struct fields *fields, struct span key);

/* After fields_end. NULL if there is no such place. */
const char *fields_cell(const struct fields *fields, size_t place);

#endif
