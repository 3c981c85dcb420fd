#include "shapes/filter.h"

#include "base/memory.h"
#include "shapes/needles.h"

enum { HASH_BITS = 14, LISTS_WITHIN = 512 };

/* A needle, in a list of those that one byte or one hash leads to. */
struct entry {
    char text[LONGEST_NEEDLE];
    uint8_t length;
    uint8_t offset; /* of the bytes that were hashed */
    uint8_t row;
    uint16_t next; /* 0 ends a list */
};

struct filter {
    bool has_hash[1 << HASH_BITS];
    uint16_t within[LISTS_WITHIN];
    uint16_t at_start[256];
    uint16_t at_end[256];
    struct entry entries[MOST_NEEDLES_IN_FILTER];
    uint16_t entry_count;
    struct row_set without_needle[MOST_TABLES];
    const struct shape *rows[MOST_SHAPES];
    uint8_t tables[MOST_SHAPES];
};

static inline uint32_t hash_at(const char *bytes)
{
    uint32_t four = 0;
    memcpy(&four, bytes, sizeof four);
    return four * UINT32_C(0x9E3779B1) >> (32 - HASH_BITS);
}

static inline void add_row(struct row_set *set, size_t row)
{
    set->words[row / 64] |= UINT64_C(1) << row % 64;
}

/* Of four bytes that ordinary text is least likely to hold. */
static size_t rarest_offset(const struct needle *needle)
{
    size_t best = 0;
    for (size_t at = 0, fewest = SIZE_MAX; at + SHORTEST_NEEDLE_WITHIN <= needle->length; at++) {
        size_t common = 0;
        for (size_t i = at; i < at + SHORTEST_NEEDLE_WITHIN; i++)
            common += strchr(" etaoinsr", needle->text[i]) ? 2 : needle->text[i] >= 'a' && needle->text[i] <= 'z';
        best = common < fewest ? at : best;
        fewest = common < fewest ? common : fewest;
    }
    return best;
}

static void add_needle(struct filter *filter, const struct needle *needle, size_t row)
{
    struct entry *entry = &filter->entries[++filter->entry_count];
    *entry = (struct entry){.length = (uint8_t)needle->length, .row = (uint8_t)row};
    memcpy(entry->text, needle->text, sizeof entry->text);
    uint16_t *list = needle->place == NEEDLE_AT_START
                         ? &filter->at_start[(unsigned char)needle->text[0]]
                         : &filter->at_end[(unsigned char)needle->text[needle->length - 1]];
    if (needle->place == NEEDLE_WITHIN) {
        entry->offset = (uint8_t)rarest_offset(needle);
        const uint32_t hash = hash_at(needle->text + entry->offset);
        filter->has_hash[hash] = true;
        list = &filter->within[hash % LISTS_WITHIN];
    }
    entry->next = *list;
    *list = filter->entry_count;
}

struct filter *filter_new(const struct shape_table *const *tables, size_t count)
{
    struct filter *filter = memory_new(1, sizeof *filter);
    for (size_t t = 0, row = 0; filter && t < count; t++) {
        for (const struct shape *shape = tables[t]->rows; shape < tables[t]->rows + tables[t]->count; shape++) {
            if (!shape->pattern || row == MOST_SHAPES)
                continue;
            const struct needles needles = needles_of(shape->pattern);
            for (size_t i = 0; i < needles.count && filter->entry_count + 1 < MOST_NEEDLES_IN_FILTER; i++)
                add_needle(filter, &needles.items[i], row);
            if (!needles.count)
                add_row(&filter->without_needle[t], row);
            filter->tables[row] = (uint8_t)t;
            filter->rows[row++] = shape;
        }
    }
    return filter;
}

static inline bool stands_at(const struct entry *entry, struct span text, size_t at)
{
    if (at > text.length || text.length - at < entry->length)
        return false;
    for (size_t i = 0; i < entry->length; i++)
        if (text.start[at + i] != entry->text[i])
            return false;
    return true;
}

static void look_at(const struct filter *filter, struct span text, size_t at, struct row_set *rows)
{
    const uint32_t hash = hash_at(text.start + at);
    for (uint16_t i = filter->has_hash[hash] ? filter->within[hash % LISTS_WITHIN] : 0; i;
         i = filter->entries[i].next) {
        const struct entry *entry = &filter->entries[i];
        if (!(rows->words[entry->row / 64] >> entry->row % 64 & 1) && stands_at(entry, text, at - entry->offset))
            add_row(rows, entry->row);
    }
}

static void look_within(const struct filter *filter, struct span text, struct row_set *rows)
{
    const bool *const has = filter->has_hash;
    size_t at = 0;
    /* Four places share one branch. */
    for (; at + 3 + SHORTEST_NEEDLE_WITHIN <= text.length; at += 4) {
        const char *const bytes = text.start + at;
        if (has[hash_at(bytes)] + has[hash_at(bytes + 1)] + has[hash_at(bytes + 2)] + has[hash_at(bytes + 3)])
            for (size_t i = at; i < at + 4; i++)
                look_at(filter, text, i, rows);
    }
    for (; at + SHORTEST_NEEDLE_WITHIN <= text.length; at++)
        look_at(filter, text, at, rows);
}

struct row_set filter_rows(const struct filter *filter, struct span text, uint32_t at_work)
{
    struct row_set rows = {{0}};
    if (!text.length)
        return rows;
    for (; at_work; at_work &= at_work - 1)
        for (size_t w = 0; w < ROW_WORDS; w++)
            rows.words[w] |= filter->without_needle[__builtin_ctz(at_work)].words[w];
    for (uint16_t i = filter->at_start[(unsigned char)text.start[0]]; i; i = filter->entries[i].next)
        if (stands_at(&filter->entries[i], text, 0))
            add_row(&rows, filter->entries[i].row);
    for (uint16_t i = filter->at_end[(unsigned char)span_last(text)]; i; i = filter->entries[i].next)
        if (stands_at(&filter->entries[i], text, text.length - filter->entries[i].length))
            add_row(&rows, filter->entries[i].row);
    look_within(filter, text, &rows);
    return rows;
}

const struct shape *filter_take(const struct filter *filter, struct row_set *rows, size_t *table)
{
    for (size_t w = 0; w < ROW_WORDS; w++) {
        if (rows->words[w]) {
            const size_t row = w * 64 + (size_t)__builtin_ctzll(rows->words[w]);
            rows->words[w] &= rows->words[w] - 1;
            *table = filter->tables[row];
            return filter->rows[row];
        }
    }
    return NULL;
}
