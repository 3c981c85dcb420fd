/* Compressed files and archives, through libarchive. */
#ifndef INPUT_UNPACK_H
#define INPUT_UNPACK_H

#include "input/bytes.h"

#define NESTED_TOO_DEEPLY                                                                                              \
    "archives nested too deeply: the limit is a compressed file inside an archive; unpack it first"

enum packing { PACKING_NONE, PACKING_COMPRESSED, PACKING_ARCHIVE };

/* By magic number alone. Left to guess, libarchive takes some logs for archives and loses their text. */
enum packing packing_of(struct bytes *bytes);

struct unpacker;

/* Takes off one layer of `bytes`, whose packing is not PACKING_NONE. NULL when memory runs out. */
struct unpacker *unpacker_new(struct bytes *bytes);

/* Moves to the next regular file; a compressed file is an archive of one. *name lasts until the next call, and the
 * caller frees *content. False at the end or on failure. */
bool unpacker_next(struct unpacker *unpacker, const char **name, struct bytes *content);

/* Why unpacker_next failed, or NULL. A failure within a member is that member's problem, not this. */
const char *unpacker_problem(const struct unpacker *unpacker);

void unpacker_free(struct unpacker *unpacker);

#endif
