#include "write/fields.h"

struct fields fields_as_cells(struct buffer *out, struct cells *cells)
{
    out->length = cells->count = 0;
    return (struct fields){out, cells, '\0'};
}

void fields_start_cell(struct fields *fields, const char *key)
{
    buffer_add_byte(fields->out, '\0');
    if (fields->cells->count < MOST_FIELDS)
        fields->cells->items[fields->cells->count++] = (struct field){key, fields->out->length};
}

void fields_add_flag(struct fields *fields, const char *key, bool flag)
{
    fields_add_key(fields, key);
    buffer_add_text(fields->out, flag ? "true" : "false");
}

void fields_end(struct fields *fields)
{
    if (fields->cells)
        buffer_text(fields->out);
    else
        buffer_add_byte(fields->out, '}');
}

size_t fields_find(const struct fields *fields, struct span key)
{
    for (size_t i = 0; i < fields->cells->count; i++)
        if (span_is(key, fields->cells->items[i].key))
            return i;
    return NOT_FOUND;
}

const char *fields_cell(const struct fields *fields, size_t place)
{
    if (!fields->out->length || place >= fields->cells->count)
        return NULL;
    return fields->out->bytes + fields->cells->items[place].start;
}
