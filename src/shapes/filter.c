#include "shapes/filter.h"

#include "base/memory.h"
#include "shapes/needles.h"

/* A needle within a line is found by the hash of four of its bytes. Only every second place of the line is hashed, so
 * the four bytes one further on lead to it too. */
enum { HASHED = SHORTEST_NEEDLE_WITHIN, HASH_BITS = 16, LISTS_WITHIN = 4096 };
enum { LOOK_HERE = 1 << 0, LOOK_BEFORE = 1 << 1 };

/* A needle, in a list of those that one byte or one hash leads to. */
struct entry {
    char text[LONGEST_NEEDLE];
    uint8_t length;
    uint8_t offset; /* of the bytes that were hashed */
    uint16_t next;  /* 0 ends a list */
    struct row_set rows;
};

struct filter {
    uint8_t where_to_look[1 << HASH_BITS];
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

static inline void add_rows(struct row_set *set, const struct row_set *more)
{
    for (size_t w = 0; w < ROW_WORDS; w++)
        set->words[w] |= more->words[w];
}

/* Of five bytes that ordinary text is least likely to hold. */
static size_t rarest_offset(const struct needle *needle)
{
    size_t best = 0;
    for (size_t at = 0, fewest = SIZE_MAX; at + HASHED < needle->length; at++) {
        size_t common = 0;
        for (size_t i = at; i <= at + HASHED; i++)
            common += strchr(" etaoinsr", needle->text[i]) ? 2 : needle->text[i] >= 'a' && needle->text[i] <= 'z';
        best = common < fewest ? at : best;
        fewest = common < fewest ? common : fewest;
    }
    return best;
}

/* Any byte may follow a needle that has only the four. */
static uint16_t *list_within(struct filter *filter, const struct needle *needle, size_t offset)
{
    char further[HASHED];
    memcpy(further, needle->text + offset + 1, HASHED);
    for (size_t ways = needle->length > HASHED ? 1 : 256; ways; ways--) {
        filter->where_to_look[hash_at(further)] |= LOOK_BEFORE;
        further[HASHED - 1] = (char)((unsigned char)further[HASHED - 1] + 1);
    }
    filter->where_to_look[hash_at(needle->text + offset)] |= LOOK_HERE;
    return &filter->within[hash_at(needle->text + offset) % LISTS_WITHIN];
}

static void add_needle(struct filter *filter, const struct needle *needle, size_t row)
{
    const size_t offset = needle->place == NEEDLE_WITHIN ? rarest_offset(needle) : 0;
    uint16_t *list = needle->place == NEEDLE_WITHIN ? list_within(filter, needle, offset)
                     : needle->place == NEEDLE_AT_START
                         ? &filter->at_start[(unsigned char)needle->text[0]]
                         : &filter->at_end[(unsigned char)needle->text[needle->length - 1]];
    while (*list && memcmp(filter->entries[*list].text, needle->text, sizeof needle->text) != 0)
        list = &filter->entries[*list].next;
    if (!*list) {
        *list = ++filter->entry_count;
        filter->entries[*list] = (struct entry){.length = (uint8_t)needle->length, .offset = (uint8_t)offset};
        memcpy(filter->entries[*list].text, needle->text, sizeof needle->text);
    }
    add_row(&filter->entries[*list].rows, row);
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

static inline void try_entry(const struct entry *entry, struct span text, size_t at, struct row_set *rows)
{
    if (at > text.length || text.length - at < entry->length)
        return;
    for (size_t i = 0; i < entry->length; i++)
        if (text.start[at + i] != entry->text[i])
            return;
    add_rows(rows, &entry->rows);
}

static void try_list_at(const struct filter *filter, struct span text, size_t at, struct row_set *rows)
{
    for (uint16_t i = filter->within[hash_at(text.start + at) % LISTS_WITHIN]; i; i = filter->entries[i].next)
        try_entry(&filter->entries[i], text, at - filter->entries[i].offset, rows);
}

static inline void look_at(const struct filter *filter, struct span text, size_t at, struct row_set *rows)
{
    const unsigned where = filter->where_to_look[hash_at(text.start + at)];
    if (where & LOOK_HERE)
        try_list_at(filter, text, at, rows);
    if (where & LOOK_BEFORE && at)
        try_list_at(filter, text, at - 1, rows);
}

static __attribute__((noinline)) void look_at_four(const struct filter *filter, struct span text, size_t at,
                                                   struct row_set *rows)
{
    look_at(filter, text, at, rows);
    look_at(filter, text, at + 2, rows);
    look_at(filter, text, at + 4, rows);
    look_at(filter, text, at + 6, rows);
}

static void look_within(const struct filter *filter, struct span text, struct row_set *rows)
{
    const uint8_t *const where = filter->where_to_look;
    const size_t last = text.length - HASHED;
    size_t at = 0;
    /* Four places share one branch. */
    for (; at + 6 <= last; at += 8) {
        const char *const bytes = text.start + at;
        if (where[hash_at(bytes)] | where[hash_at(bytes + 2)] | where[hash_at(bytes + 4)] | where[hash_at(bytes + 6)])
            look_at_four(filter, text, at, rows);
    }
    for (; at < last; at += 2)
        look_at(filter, text, at, rows);
    look_at(filter, text, last, rows);
}

struct row_set filter_rows(const struct filter *filter, struct span text, uint32_t at_work)
{
    struct row_set rows = {{0}};
    if (!text.length)
        return rows;
    for (; at_work; at_work &= at_work - 1)
        add_rows(&rows, &filter->without_needle[__builtin_ctz(at_work)]);
    for (uint16_t i = filter->at_start[(unsigned char)text.start[0]]; i; i = filter->entries[i].next)
        try_entry(&filter->entries[i], text, 0, &rows);
    for (uint16_t i = filter->at_end[(unsigned char)span_last(text)]; i; i = filter->entries[i].next)
        try_entry(&filter->entries[i], text, text.length - filter->entries[i].length, &rows);
    if (text.length >= HASHED)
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
