#include "model/verify.h"

#include "base/buffer.h"

void verify_count(struct verification *verification, const char *what, size_t declared, size_t found)
{
    if (declared != found && verification->count < MOST_COMPARISONS)
        verification->differences[verification->count++] = (struct comparison){what, declared, found};
}

void verify_conclude(const struct verification *verification, struct tg_run *run, size_t line, struct arena *arena)
{
    run->state = verification->count ? TG_MISMATCH : TG_VERIFIED;
    run->note = NULL;
    if (!verification->count)
        return;
    struct buffer note = {0};
    buffer_format(&note, "line %zu declares", line);
    for (size_t i = 0; i < verification->count; i++) {
        const struct comparison *pair = &verification->differences[i];
        buffer_format(&note, "%s %zu %s (found %zu)", i ? "," : "", pair->declared, pair->what, pair->found);
    }
    run->note = arena_text(arena, buffer_span(&note));
    buffer_free(&note);
}
