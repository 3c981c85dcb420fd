#include "runners/unittest/mirror.h"

static void add_lines(struct mirror *mirror, const char *text)
{
    struct span rest = span_of(text);
    for (struct span line; span_split(&rest, '\n', &line);)
        table_put(&mirror->lines, span_trim_end(line), 0);
}

void mirror_expect(struct mirror *mirror, const struct evidence *evidence, size_t closings)
{
    mirror_free(mirror);
    for (size_t i = 0; i < evidence->block_count; i++) {
        const struct block *block = &evidence->blocks[i];
        add_lines(mirror, block->test->extra->output);
        if (block->is_nested) {
            add_lines(mirror, block->heading);
            add_lines(mirror, block->test->extra->details);
        }
    }
    mirror->closings = closings;
}

bool mirror_read(struct mirror *mirror, struct span text)
{
    text = span_trim_end(text);
    if (!mirror->is_open) {
        mirror->is_open = mirror->lines.count && starts_captured_output(text);
        return mirror->is_open;
    }
    if (span_count_leading(text, "=-") == text.length || table_get(&mirror->lines, text) != NOT_FOUND)
        return true;
    /* The report's reader took the quoted closing lines for itself. */
    if (mirror->closings && span_starts(text, "Ran "))
        return true;
    if (mirror->closings && (span_starts(text, "OK") || span_starts(text, "FAILED"))) {
        mirror->closings--;
        return true;
    }
    mirror_free(mirror);
    return false;
}

void mirror_free(struct mirror *mirror)
{
    table_free(&mirror->lines);
    *mirror = (struct mirror){0};
}
