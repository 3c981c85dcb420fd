#include "write/compare/grid.h"

#include "base/stamp.h"
#include "write/compare/history_text.h"
#include "write/html/page.h"
#include "write/json.h"

static const unsigned char style[] = {
#include "write/compare/grid.css.inc"
};

static const unsigned char body[] = {
#include "write/compare/grid.html.inc"
};

static const unsigned char script[] = {
#include "write/compare/grid.js.inc"
};

/* A row of the grid as stretches of like cells: "120p1f3-9p". The page of ten thousand steady runs is small. */
struct stretches {
    struct buffer *out;
    size_t length;
    char letter;
};

static void end_stretch(struct stretches *row)
{
    if (!row->length)
        return;
    buffer_add_count(row->out, row->length);
    buffer_add_byte(row->out, row->letter);
    row->length = 0;
}

static void add_cells(struct stretches *row, char letter, size_t count)
{
    if (!count)
        return;
    if (letter != row->letter)
        end_stretch(row);
    row->letter = letter;
    row->length += count;
}

static void add_row(struct buffer *out, const struct track *track)
{
    static const char letters[] = {[MARK_SKIPPED] = 's', [MARK_PASSED] = 'p', [MARK_FLAKY] = 'r', [MARK_FAILED] = 'f'};
    struct stretches row = {.out = out};
    size_t next = 0;
    for (size_t i = 0; i < track->runs;) {
        const size_t column = track->samples[i].column;
        unsigned worst = MARK_SKIPPED;
        for (; i < track->runs && track->samples[i].column == column; i++)
            worst = track->samples[i].mark > worst ? track->samples[i].mark : worst;
        add_cells(&row, '-', column - next);
        add_cells(&row, letters[worst], 1);
        next = column + 1;
    }
    end_stretch(&row);
}

static void add_test(struct buffer *out, const struct standing *standing)
{
    const struct track *track = standing->track;
    buffer_add_text(out, "{\"id\":");
    page_add_string(out, track->id);
    buffer_format(out, ",\"runs\":%zu,\"failures\":%zu,\"flips\":%zu,\"retries\":%zu,\"last\":\"%s\",\"flaky\":%s",
                  track->runs, track->failures, track->flips, track->retries, status_name(track->last_status),
                  track_is_flaky(track) ? "true" : "false");
    buffer_add_text(out, ",\"median\":");
    json_add_seconds(out, standing->median);
    buffer_add_text(out, ",\"p95\":");
    json_add_seconds(out, standing->p95);
    buffer_add_text(out, ",\"cells\":\"");
    add_row(out, track);
    buffer_add_text(out, "\"}");
}

static void add_column(struct buffer *out, const struct column *column)
{
    buffer_add_text(out, "{\"source\":");
    page_add_string(out, column->source);
    buffer_format(out, ",\"run\":%zu", column->first_run);
    if (column->started >= 0) {
        buffer_add_text(out, ",\"started\":\"");
        stamp_add(out, column->started);
        buffer_add_byte(out, '"');
    }
    buffer_add_text(out, column->incomplete ? ",\"incomplete\":true}" : "}");
}

void grid_write(struct writer *writer, const struct ranking *ranking)
{
    static const struct page page = {"Test history", style, body, script};
    struct buffer *out = &writer->text;
    struct buffer scratch = {0};
    page_begin(writer, &page);
    buffer_add_text(out, "{\"tally\":");
    page_add_string(out, history_tally(&scratch, ranking));
    buffer_add_text(out, ",\"caveat\":");
    page_add_string(out, history_caveat(&scratch, ranking));
    buffer_add_text(out, ",\"columns\":[");
    for (size_t i = 0; i < ranking->history->column_count; i++) {
        buffer_add_text(out, i ? ",\n" : "\n");
        add_column(out, &ranking->history->columns[i]);
        writer_drain(writer);
    }
    buffer_add_text(out, "],\"tests\":[");
    for (size_t i = 0; i < ranking->count; i++) {
        buffer_add_text(out, i ? ",\n" : "\n");
        add_test(out, &ranking->standings[i]);
        writer_drain(writer);
    }
    buffer_add_text(out, "]}");
    page_end(writer, &page);
    buffer_free(&scratch);
}
