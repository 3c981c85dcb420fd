/* Lines for a terminal or a CI job's console: coloured on request, no wider than options->width, and safe.
 *
 * Control characters are spelled out as "\x1b". So is the character that would complete a command to a CI system: the
 * second colon of a line that starts "::", and the bracket of "##[", "##vso[" and their kin. */
#ifndef WRITE_TERMINAL_H
#define WRITE_TERMINAL_H

#include "write/writer.h"

enum tint { TINT_NONE, TINT_BOLD, TINT_DIM, TINT_RED, TINT_GREEN, TINT_YELLOW, TINT_CYAN };

#define ANY_WIDTH SIZE_MAX

/* How far the text of one line has gone towards forming a command. Zeroed at the start of a line. */
struct command_guard {
    enum { OPENING_BLANK, OPENING_COLON, OPENING_PAST } opening;
    enum { HASHES_NONE, HASHES_ONE, HASHES_TWO } hashes;
};

/* Starts as {.writer = writer}, and is ready for the next line after terminal_end_line. */
struct terminal {
    struct writer *writer;
    size_t column;
    struct command_guard guard;
};

/* Adds as much of `text` as the line has room for; a cut is marked with an ellipsis. */
void terminal_add(struct terminal *terminal, enum tint tint, const char *text);

/* As terminal_add, in at most `columns`. The cut falls in the middle, since both ends of an id or a path matter. */
void terminal_add_within(struct terminal *terminal, enum tint tint, const char *text, size_t columns);

/* As terminal_add, but goes on over at most `lines` lines, breaking at a blank where there is one. */
void terminal_add_wrapped(struct terminal *terminal, enum tint tint, const char *text, size_t indent, size_t lines);

/* Adds blanks up to `column`. */
void terminal_pad(struct terminal *terminal, size_t column);

/* The columns left on the line after setting `reserved` aside; ANY_WIDTH without a limit. */
size_t terminal_room(const struct terminal *terminal, size_t reserved);

void terminal_end_line(struct terminal *terminal);

/* The columns that `text` takes when nothing is cut. */
size_t terminal_columns(const char *text);

/* Adds `text` as the safe content of one whole line, uncut and without its newline. */
void terminal_add_plain(struct buffer *out, struct span text);

#endif
