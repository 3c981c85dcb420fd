#include "log/powershell.h"

#include "base/memory.h"

#include <stdlib.h>

enum { LONGEST_BLOCK = 24, LONGEST_COMMAND = 64, NARROWEST = 72, WIDEST = 400 };

static size_t columns(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += !is_utf8_continuation(text.start[i]);
    return count;
}

static bool is_rule(struct span text)
{
    return text.length > 40 && span_starts_among(text, "=-_!+") && text.start[0] == span_last(text);
}

static bool continues(const struct powershell *shell, struct span next)
{
    const struct span held = shell->wrapped.piece.text;
    if (!next.length || is_rule(next) || held.length > LONGEST_LINE)
        return false;
    if (shell->wrapped_columns == shell->width && shell->width_sure)
        return true;
    const size_t word = columns(span_head(next, span_find_byte(next, ' ')));
    return span_last(held) == ' ' && word && shell->wrapped_columns + word + 1 >= shell->width;
}

static void release_wrapped(struct powershell *shell)
{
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
    if (shell->wrapped_columns && continues(shell, piece->text)) {
        piece_extend(&shell->wrapped, piece, piece->text);
        piece_explain(shell->sink, piece, "joined", "PowerShell");
    } else {
        release_wrapped(shell);
        piece_hold(&shell->wrapped, piece);
        /* An empty line of stderr is printed as the name of its type. */
        if (span_is(piece->text, "System.Management.Automation.RemoteException"))
            shell->wrapped.piece.text = NO_SPAN;
    }
    shell->wrapped_columns = shell->prefix_length + columns(piece->text);
    shell->prefix_length = 0;
    if (!shell->wrapped_columns)
        piece_pass(&shell->next, piece);
    else if (*shell->activity == ACTIVITY_BUSY_ON_STDOUT || is_rule(piece->text) ||
             (shell->wrapped_columns != shell->width && span_last(piece->text) != ' '))
        release_wrapped(shell);
}

/* Wrapping makes the width the longest length, and a common one. Lines of stdout may be longer still. */
static void measure(struct powershell *shell)
{
    size_t counts[WIDEST + 1] = {0};
    for (size_t i = 0; i < shell->count; i++) {
        const size_t length = columns(shell->window[i].piece.text) + (i ? 0 : shell->prefix_length);
        counts[length < WIDEST ? length : WIDEST]++;
    }
    size_t longest = 0;
    size_t longer = counts[WIDEST];
    for (size_t width = WIDEST - 1; width >= NARROWEST; width--) {
        const bool is_usual = width % 10 == 9; /* one short of a round console width */
        if (counts[width] > longer && (counts[width] >= 3 || is_usual)) {
            shell->width = width;
            shell->width_sure = true;
            return;
        }
        longest = longest || !counts[width] ? longest : width;
        longer += counts[width];
    }
    if (!shell->width)
        shell->width = longest ? longest : NARROWEST;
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
        piece_explain(shell->sink, &shell->window[i].piece, "marker", "PowerShell");
    shell->count = place;
    struct piece *first = &shell->window[0].piece;
    release_wrapped(shell);
    shell->prefix_length = command_length(first->text);
    first->text = span_from(first->text, shell->prefix_length);
    shell->measuring = shell->after_block = true;
}

static void hold(struct powershell *shell, const struct piece *piece)
{
    if (!shell->window)
        shell->window = memory_new(POWERSHELL_WINDOW, sizeof *shell->window);
    if (!shell->window)
        return;
    piece_hold(&shell->window[shell->count++], piece);
    shell->bytes += piece->text.length;
    if (!shell->measuring && span_starts(span_trim_start(piece->text), "+ FullyQualifiedErrorId : NativeCommandError"))
        remove_block(shell);
    else if (shell->count == (shell->measuring ? POWERSHELL_WINDOW : LONGEST_BLOCK) || shell->bytes > 65536)
        release_window(shell);
}

void powershell_read(void *stage, const struct piece *piece)
{
    struct powershell *shell = stage;
    const bool ends_block = shell->after_block && !span_trim(piece->text).length;
    shell->after_block = false;
    if (ends_block) {
        piece_explain(shell->sink, piece, "marker", "PowerShell");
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
