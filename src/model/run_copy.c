#include "model/run_copy.h"

#include "base/memory.h"
#include "model/properties.h"

static void copy_texts(const char **const *texts, size_t count, struct arena *arena)
{
    for (size_t i = 0; i < count; i++)
        if (*texts[i])
            *texts[i] = arena_text(arena, span_of(*texts[i]));
}

/* NULL for NULL. */
static void *copy_items(const void *items, size_t count, size_t size, struct arena *arena)
{
    void *copy = items ? arena_new(arena, count + 1, size) : NULL;
    return copy ? memcpy(copy, items, count * size) : NULL;
}

static struct tg_test *copy_failure(const struct tg_test *failure, struct arena *arena)
{
    struct tg_test *copy = copy_items(failure, 1, sizeof *copy, arena);
    struct test_extra *extra = copy ? copy_items(failure->extra, 1, sizeof *extra, arena) : NULL;
    if (!extra)
        return NULL;
    copy->extra = extra;
    extra->retry = NULL;
    extra->properties = NULL;
    const char **const texts[] = {&copy->id,       &copy->classname,    &copy->name,
                                  &copy->file,     &extra->description, &extra->exception,
                                  &extra->message, &extra->details,     &extra->output};
    copy_texts(texts, COUNT_OF(texts), arena);
    return copy;
}

struct tg_run run_copy_without_tests(const struct tg_run *run, struct arena *arena)
{
    struct tg_run copy = *run;
    copy.tests = NULL;
    copy.starred_ids = NULL;
    copy.test_count = copy.unselected_count = copy.starred_count = 0;
    const char **const texts[] = {&copy.source,    &copy.name, &copy.env,  &copy.directory,
                                  &copy.stored_in, &copy.note, &copy.doubt};
    copy_texts(texts, COUNT_OF(texts), arena);
    copy.failure = copy_failure(run->failure, arena);
    struct property **end = &copy.properties;
    for (const struct property *property = run->properties; property; property = property->next)
        end = properties_add(end, span_of(property->key), span_of(property->value), arena);

    copy.declared = copy_items(run->declared, run->declared_count, sizeof *run->declared, arena);
    copy.declared_count = copy.declared ? run->declared_count : 0;
    for (size_t i = 0; i < copy.declared_count; i++)
        copy.declared[i].word = arena_text(arena, span_of(copy.declared[i].word));
    copy.unnamed_groups = copy_items(run->unnamed_groups, run->unnamed_group_count, sizeof *run->unnamed_groups, arena);
    copy.unnamed_group_count = copy.unnamed_groups ? run->unnamed_group_count : 0;
    for (size_t i = 0; i < copy.unnamed_group_count; i++)
        copy.unnamed_groups[i].file = arena_text_or_null(arena, span_of(copy.unnamed_groups[i].file));
    return copy;
}
