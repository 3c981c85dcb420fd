#include "model/properties.h"

static const struct property *last_under(const struct property *list, const char *key)
{
    const struct property *found = NULL;
    for (; list; list = list->next)
        found = strcmp(list->key, key) == 0 ? list : found;
    return found;
}

const struct property *properties_next(struct property_walk *walk)
{
    while (walk->stored && last_under(walk->given, walk->stored->key))
        walk->stored = walk->stored->next;
    const struct property **rest = walk->stored ? &walk->stored : &walk->given;
    const struct property *next = *rest;
    *rest = next ? next->next : NULL;
    return next;
}

const char *properties_find(const struct property *list, const char *key)
{
    const struct property *found = last_under(list, key);
    return found && *found->value ? found->value : NULL;
}

struct property **properties_add(struct property **end, struct span key, struct span value, struct arena *arena)
{
    *end = arena_new(arena, 1, sizeof **end);
    if (!*end)
        return end;
    **end = (struct property){arena_text(arena, key), arena_text(arena, value), NULL};
    return &(*end)->next;
}
