/* gzip, xz, zstd and bzip2, each through its own library. libarchive's filters will not do: they check no gzip
 * checksum, pass over a damaged second member, and drop the last block before a truncation. */
#ifndef INPUT_DECOMPRESS_H
#define INPUT_DECOMPRESS_H

#include "input/bytes.h"

bool is_compressed(struct bytes *bytes);

struct decompressor;

/* For `packed` that is compressed. *content then gives the original, and the caller frees it first. NULL when memory
 * runs out. */
struct decompressor *decompressor_new(struct bytes *packed, struct bytes *content);

void decompressor_free(struct decompressor *decompressor);

#endif
