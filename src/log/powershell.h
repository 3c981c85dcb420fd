/* Undoes what Windows PowerShell does to a redirected program's stderr. It dresses the first line as an error,
 *
 *     python : test_a (m.T.test_a) ... ok
 *     At line:1 char:1
 *     + python -m unittest -v 2>&1
 *     + ~~~~~~~~~~~~~~~~~~~~~~~~~~
 *         + CategoryInfo          : NotSpecified: (test_a (m.T.test_a) ... ok:String) [], RemoteException
 *         + FullyQualifiedErrorId : NativeCommandError
 *
 * and wraps every line at the console's width, in mid-word or after a space. The log does not state that width, so it
 * is taken from the lines that follow the block. */
#ifndef LOG_POWERSHELL_H
#define LOG_POWERSHELL_H

#include "log/line.h"
#include "log/piece.h"

enum { POWERSHELL_WINDOW = 200 };

struct powershell {
    struct piece_sink next;
    const struct line_sink *sink;
    const enum activity *activity; /* of the stream that had the latest line */

    /* Lines that may open a block; then, while `measuring`, the first record and what follows the block. */
    struct held_piece *window;
    size_t count;
    size_t bytes;
    bool measuring;
    size_t prefix_length; /* of "python : ", which counts towards the first line's width */
    bool after_block;

    size_t width;    /* 0 before the first block */
    bool width_sure; /* enough to join lines in mid-word */
    struct held_piece wrapped;
    size_t wrapped_columns; /* of its last part; 0 when nothing is held */
};

void powershell_read(void *stage, const struct piece *piece);
void powershell_finish(struct powershell *shell);
void powershell_free(struct powershell *shell);

#endif
