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

void track_free(struct track *track)
{
    free(track->cells);
    free(track->details);
    free(track->nanoseconds);
    free(track->latest_message);
}
