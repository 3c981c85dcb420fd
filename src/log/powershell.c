#include "log/powershell.h"

#include "base/memory.h"

#include <stdlib.h>

enum {
    LONGEST_BLOCK = 48,
    LONGEST_COMMAND = 64,
    USUAL_NARROWEST = 72,
    WIDEST = 400,
    LONGEST_ANCHOR = 2 * WIDEST,
    LONGEST_PART = 8192
};

static bool starts_rule(struct span text)
{
    return span_starts_among(text, "=-_!+") && span_count_leading(span_head(text, 4), (char[]){text.start[0], 0}) == 4;
}

static bool is_anchor(const struct powershell *shell, struct span text)
{
    return sink_find_whole_anchor(shell->context->sink, text) != NOT_FOUND;
}

/* Whether the held text, `between` and `next` make an anchor that `next` alone is not. */
static bool completes_anchor(struct powershell *shell, const char *between, struct span next)
{
    struct buffer *const text = &shell->wrapped.text;
    const size_t length = text->length;
    buffer_add_text(text, between);
    buffer_add(text, next);
    const bool completes = sink_find_whole_anchor(shell->context->sink, buffer_span(text)) < length;
    text->length = length;
    shell->wrapped.piece.text = buffer_span(text);
    return completes;
}

/* The held row fills the pane and ends in no space. That is a break only within a word that is wider than the pane. */
static bool breaks_word(struct powershell *shell, struct span next, size_t next_word)
{
    const struct span whole = shell->wrapped.piece.text;
    const struct span held = span_from(whole, whole.length > LONGEST_ANCHOR ? whole.length - LONGEST_ANCHOR : 0);
    const size_t word = span_characters(span_from(held, span_find_last_byte(held, ' ') + 1)) + next_word;
    if (word + (span_find_byte(next, ' ') != NOT_FOUND) <= shell->width || span_starts(next, "  "))
        return false;
    if (next_word && (piece_seems_over(held, next) || is_anchor(shell, held)) && !starts_rule(next))
        return span_last(held) == '.' && completes_anchor(shell, "", next);
    if (!shell->width_sure && !completes_anchor(shell, "", next))
        shell->wrapped.piece.may_be_cut = true;
    return true;
}

/* What belongs between the held row and `next`, or NULL if they are two lines. */
static const char *find_joint(struct powershell *shell, struct span next)
{
    const struct span held = shell->wrapped.piece.text;
    if (!next.length || shell->context->activity == ACTIVITY_BUSY_ON_STDOUT || held.length > LONGEST_PART)
        return NULL;
    const bool is_full = shell->wrapped_columns == shell->width;
    if (starts_rule(held) && held.start[0] == span_last(held))
        return is_full && next.start[0] == held.start[0] && !is_anchor(shell, held) ? "" : NULL;
    if (starts_rule(next) && next.start[0] == span_last(next) && next.start[0] != span_last(held))
        return NULL;
    const size_t word = span_characters(span_head(next, span_find_byte(next, ' ')));
    const bool word_moved = word && shell->wrapped_columns + word + 1 + shell->is_trimmed >= shell->width;
    if (span_last(held) == ' ')
        return word_moved || is_full ? "" : NULL;
    if (is_full && breaks_word(shell, next, word))
        return "";
    if (!shell->is_trimmed || !word_moved)
        return NULL;
    if (completes_anchor(shell, " ", next))
        return " ";
    shell->wrapped.piece.may_be_cut |= next.start[0] == '(';
    return NULL;
}

static void release_wrapped(struct powershell *shell)
{
    /* An empty line of stderr is printed as the name of its type. */
    if (span_is(shell->wrapped.piece.text, "System.Management.Automation.RemoteException"))
        shell->wrapped.piece.text = NO_SPAN;
    if (shell->wrapped_columns)
        piece_pass(&shell->next, &shell->wrapped.piece);
    shell->wrapped_columns = 0;
}

static void unwrap(struct powershell *shell, const struct piece *piece)
{
    if (!shell->width) {
        piece_pass(&shell->next, piece);
        return;
    }
    const char *const joint = shell->wrapped_columns ? find_joint(shell, piece->text) : NULL;
    if (joint) {
        buffer_add_text(&shell->wrapped.text, joint);
        piece_extend(&shell->wrapped, piece, piece->text);
        piece_explain(shell->context->sink, piece, ROLE_JOINED, "PowerShell");
    } else {
        release_wrapped(shell);
        piece_hold(&shell->wrapped, piece);
    }
    shell->wrapped_columns = shell->prefix_length + span_characters(piece->text);
    shell->prefix_length = 0;
    if (!shell->wrapped_columns)
        piece_pass(&shell->next, piece);
}

/* Wrapping makes the width the longest length, and a common one. Lines of stdout may be longer still. */
static void measure(struct powershell *shell)
{
    size_t counts[WIDEST + 1] = {0};
    for (size_t i = 0; i < shell->count; i++) {
        const size_t length = span_characters(shell->window[i].piece.text) + (i ? 0 : shell->prefix_length);
        counts[length < WIDEST ? length : WIDEST]++;
    }
    size_t longest = 0;
    size_t longer = counts[WIDEST];
    for (size_t width = WIDEST - 1; width >= shell->narrowest; width--) {
        const bool is_usual = width % 10 == 9 && width > USUAL_NARROWEST; /* one short of a round console width */
        if (counts[width] > longer && (counts[width] >= 3 || is_usual)) {
            shell->width = width;
            shell->width_sure = true;
            return;
        }
        longest = longest || !counts[width] ? longest : width;
        longer += counts[width];
    }
    if (!shell->width)
        shell->width = longest ? longest : shell->narrowest;
}

static void release_window(struct powershell *shell)
{
    if (shell->measuring)
        measure(shell);
    for (size_t i = 0; i < shell->count; i++)
        unwrap(shell, &shell->window[i].piece);
    shell->count = shell->bytes = 0;
    shell->measuring = false;
}

/* The length of "python : " at the start, or 0. */
static size_t command_length(struct span text)
{
    const size_t space = span_find_byte(span_head(text, LONGEST_COMMAND), ' ');
    return space && space != NOT_FOUND && span_starts(span_from(text, space), " : ") ? space + 3 : 0;
}

/* Whether the rows that are held end with the block's last words, wherever those were wrapped. */
static bool ends_block(const struct powershell *shell)
{
    struct span words = span_of("+FullyQualifiedErrorId:NativeCommandError");
    for (size_t i = shell->count; i-- > 0;) {
        for (struct span row = shell->window[i].piece.text; row.length; row.length--) {
            if (span_last(row) == ' ')
                continue;
            if (span_last(row) != span_last(words))
                return false;
            if (!--words.length)
                return true;
        }
    }
    return false;
}

/* Where "CategoryInfo" is wrapped, its first row is filled to the width, and ends in a space. */
static void read_width(struct powershell *shell, size_t from)
{
    shell->narrowest = USUAL_NARROWEST;
    shell->measuring = true;
    for (size_t i = from; i + 1 < shell->count; i++) {
        const struct span row = shell->window[i].piece.text;
        if (!span_starts(span_trim_start(row), "+ CategoryInfo") || row.length >= WIDEST)
            continue;
        shell->narrowest = span_characters(row);
        if (span_starts(span_trim_start(shell->window[i + 1].piece.text), "+ Fully"))
            continue;
        shell->is_trimmed = span_last(row) != ' ';
        if (!shell->is_trimmed) {
            shell->width = shell->narrowest;
            shell->width_sure = true;
            shell->measuring = false;
        }
    }
}

/* Leaves the first record in the window. The place ("At line:1 char:1") is in the user's language and may wrap. */
static void remove_block(struct powershell *shell)
{
    size_t end = 1;
    while (end < shell->count && !span_starts(shell->window[end].piece.text, "+ ") &&
           !span_starts(span_trim_start(shell->window[end].piece.text), "+ CategoryInfo"))
        end++;
    size_t place = end > 1 && end < shell->count && span_starts(shell->window[end].piece.text, "+ ") ? end - 1 : end;
    for (size_t i = 1; i < place; i++)
        if (span_starts(shell->window[i].piece.text, "At ") && span_at(shell->window[i].piece.text, 4) == ':')
            place = i;
    for (size_t i = place; i < shell->count; i++)
        piece_explain(shell->context->sink, &shell->window[i].piece, ROLE_MARKER, "PowerShell");
    release_wrapped(shell);
    read_width(shell, place);
    shell->count = place;
    struct piece *first = &shell->window[0].piece;
    shell->prefix_length = command_length(first->text);
    first->text = span_from(first->text, shell->prefix_length);
    shell->after_block = true;
    if (!shell->measuring)
        release_window(shell);
}

static void hold(struct powershell *shell, const struct piece *piece)
{
    if (!shell->window)
        shell->window = memory_new(POWERSHELL_WINDOW, sizeof *shell->window);
    if (!shell->window)
        return;
    piece_hold(&shell->window[shell->count++], piece);
    shell->bytes += piece->text.length;
    if (!shell->measuring && span_last(span_trim_end(piece->text)) == 'r' && ends_block(shell))
        remove_block(shell);
    else if (shell->count == (shell->measuring ? POWERSHELL_WINDOW : LONGEST_BLOCK) || shell->bytes > 65536)
        release_window(shell);
}

void powershell_read(void *stage, const struct piece *piece)
{
    struct powershell *shell = stage;
    const bool is_blank_after_block = shell->after_block && !span_trim(piece->text).length;
    shell->after_block = false;
    if (is_blank_after_block) {
        piece_explain(shell->context->sink, piece, ROLE_MARKER, "PowerShell");
        return;
    }
    /* Other text can look like the start of a block; only its end proves it. */
    const bool may_open = command_length(piece->text);
    if (may_open)
        release_window(shell);
    if (shell->count || may_open)
        hold(shell, piece);
    else
        unwrap(shell, piece);
}

void powershell_finish(struct powershell *shell)
{
    release_window(shell);
    release_wrapped(shell);
}

void powershell_free(struct powershell *shell)
{
    for (size_t i = 0; shell->window && i < POWERSHELL_WINDOW; i++)
        buffer_free(&shell->window[i].text);
    free(shell->window);
    buffer_free(&shell->wrapped.text);
}
