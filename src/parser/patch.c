#include "parser/patch.h"

#include "base/memory.h"

static bool is_named_as_patch(struct span name)
{
    static const char *const compressed[] = {".gz", ".bz2", ".xz", ".zst"};
    for (size_t i = 0; i < COUNT_OF(compressed); i++)
        span_chop(&name, compressed[i]);
    return span_ends(name, ".diff") || span_ends(name, ".patch");
}

bool is_patch(const char *source, struct span head)
{
    return is_named_as_patch(span_of(source)) &&
           (span_starts(head, "diff ") || span_starts(head, "From ") || span_contains(head, "\n@@ -"));
}
