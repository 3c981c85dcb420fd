/* The libFuzzer target. An input is a log as it stands, so that any finding can be given to the command. */
#include "laws.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    const char *const broken = laws_check((struct span){(const char *)bytes, size}, (unsigned)size);
    if (broken) {
        fprintf(stderr, "%s\n", broken);
        abort();
    }
    return 0;
}
