/* Tar and zip archives, through libarchive. */
#ifndef INPUT_UNPACK_H
#define INPUT_UNPACK_H

#include "input/bytes.h"

/* By magic number alone. Left to guess, libarchive takes some logs for archives and loses their text. */
bool is_archive(struct bytes *bytes);

struct unpacker;

/* For `bytes` that are an archive. NULL when memory runs out. */
struct unpacker *unpacker_new(struct bytes *bytes);

/* Moves to the next regular file. *name lasts until the next call, and the caller frees *content. False at the end or
 * on failure. */
bool unpacker_next(struct unpacker *unpacker, const char **name, struct bytes *content);

/* Why unpacker_next failed, or NULL. A failure within a member is that member's problem, not this. */
const char *unpacker_problem(const struct unpacker *unpacker);

void unpacker_free(struct unpacker *unpacker);

#endif
