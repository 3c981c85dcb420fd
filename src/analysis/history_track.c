#include "analysis/history_track.h"

#include "base/memory.h"

#include <stdlib.h>

static bool make_room(struct track *track, struct cell cell)
{
    struct cell *cells = memory_grow(track->cells, track->cell_count, &track->cell_capacity, sizeof *cells);
    if (!cells)
        return false;
    track->cells = cells;
    if (cell.detailed) {
        struct cell_detail *details =
            memory_grow(track->details, track->detail_count, &track->detail_capacity, sizeof *details);
        if (!details)
            return false;
        track->details = details;
    }
    if (cell.timed) {
        uint64_t *times = memory_grow(track->nanoseconds, track->timed, &track->timed_capacity, sizeof *times);
        if (!times)
            return false;
        track->nanoseconds = times;
    }
    return true;
}

bool track_push(struct track *track, struct track_entry entry)
{
    if (!make_room(track, entry.cell))
        return false;
    track->cells[track->cell_count++] = entry.cell;
    if (entry.cell.detailed)
        track->details[track->detail_count++] = entry.detail;
    if (entry.cell.timed)
        track->nanoseconds[track->timed++] = entry.nanoseconds;
    return true;
}

struct track_entry track_pop(struct track *track)
{
    struct track_entry entry = {.cell = track->cells[--track->cell_count]};
    if (entry.cell.detailed)
        entry.detail = track->details[--track->detail_count];
    if (entry.cell.timed)
        entry.nanoseconds = track->nanoseconds[--track->timed];
    return entry;
}

bool track_read(struct track_reader *reader, struct track_entry *entry)
{
    const struct track *track = reader->track;
    if (reader->cells == track->cell_count)
        return false;
    *entry = (struct track_entry){.cell = track->cells[reader->cells++]};
    if (entry->cell.detailed)
        entry->detail = track->details[reader->details++];
    if (entry->cell.timed)
        entry->nanoseconds = track->nanoseconds[reader->timed++];
    return true;
}

static int weight_of(struct cell cell)
{
    if (cell.red || cell.flaky)
        return cell.red ? 4 : 3;
    return status_is_bad(cell.status) ? 2 : cell.status == TG_PASSED || cell.status == TG_XPASSED;
}

bool cell_is_worse(struct cell cell, struct cell than)
{
    if (weight_of(cell) != weight_of(than))
        return weight_of(cell) > weight_of(than);
    return status_worse(than.status, cell.status) != than.status;
}

struct ordered_entry {
    struct track_entry entry;
    size_t order;
};

static int by_column_and_worst_first(const void *left, const void *right)
{
    const struct ordered_entry *a = left;
    const struct ordered_entry *b = right;
    if (a->entry.cell.column != b->entry.cell.column)
        return a->entry.cell.column < b->entry.cell.column ? -1 : 1;
    if (cell_is_worse(a->entry.cell, b->entry.cell) || cell_is_worse(b->entry.cell, a->entry.cell))
        return cell_is_worse(a->entry.cell, b->entry.cell) ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

void track_reorder(struct track *track, const size_t *places)
{
    const size_t count = track->cell_count;
    struct ordered_entry *all = memory_new(count, sizeof *all);
    for (size_t i = count; i-- > 0;) {
        struct track_entry entry = track_pop(track);
        entry.cell.column = places[entry.cell.column] & ((1U << COLUMN_BITS) - 1);
        if (all)
            all[i] = (struct ordered_entry){entry, i};
    }
    if (!all)
        return;
    qsort(all, count, sizeof *all, by_column_and_worst_first);
    for (size_t i = 0; i < count; i++)
        if (!i || all[i].entry.cell.column != all[i - 1].entry.cell.column)
            track_push(track, all[i].entry);
    free(all);
}

void track_free(struct track *track)
{
    free(track->cells);
    free(track->details);
    free(track->nanoseconds);
    free(track->latest_message);
}
