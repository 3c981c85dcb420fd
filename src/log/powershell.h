/* Undoes what Windows PowerShell does to a redirected program's stderr. It dresses the first line as an error,
 *
 *     python : test_a (m.T.test_a) ... ok
 *     At line:1 char:1
 *     + python -m unittest -v 2>&1
 *     + ~~~~~~~~~~~~~~~~~~~~~~~~~~
 *         + CategoryInfo          : NotSpecified: (test_a (m.T.test_a) ... ok:String) [], RemoteException
 *         + FullyQualifiedErrorId : NativeCommandError
 *
 * and wraps every line at the pane's width: after a space, or within a word that is wider than the pane. The block
 * shows that width if it is wrapped itself; otherwise the width is taken from the lines that follow. */
#ifndef LOG_POWERSHELL_H
#define LOG_POWERSHELL_H

#include "log/piece.h"

enum { POWERSHELL_WINDOW = 200 };

struct powershell {
    struct piece_sink next;
    const struct piece_context *context;

    /* Lines that may open a block; then, while `measuring`, the first record and what follows the block. */
    struct held_piece *window;
    size_t count;
    size_t bytes;
    bool measuring;
    size_t prefix_length; /* of "python : ", which counts towards the first line's width */
    bool after_block;

    size_t width;     /* 0 before the first block */
    size_t narrowest; /* that the block allows */
    bool width_sure;
    bool is_trimmed; /* the spaces at the ends of rows were removed afterwards */
    struct held_piece wrapped;
    size_t wrapped_columns; /* of its last row; 0 when nothing is held */
};

void powershell_read(void *stage, const struct piece *piece);
void powershell_finish(struct powershell *shell);
void powershell_free(struct powershell *shell);

#endif
