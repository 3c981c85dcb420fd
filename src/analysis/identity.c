#include "analysis/identity.h"

#include "base/memory.h"

static bool is_collector(const struct tg_run *run, const struct tg_test *test)
{
    return run->runner->collects && (test->status == TG_ERRORED || test->status == TG_SKIPPED) &&
           !strstr(test->id, "::");
}

static void add_dotted_path(struct buffer *out, const char *path)
{
    struct span rest = span_of(path);
    span_chop(&rest, ".py");
    for (size_t i = 0; i < rest.length; i++) {
        if (rest.start[i] == '/' || rest.start[i] == '\\')
            buffer_add_byte(out, '.');
        else
            buffer_add_byte(out, rest.start[i]);
    }
}

struct span identity_classname(const struct tg_test *test)
{
    struct span classname = span_of(test->classname);
    span_skip(&classname, "__main__.");
    return classname;
}

/* A NUL parts the two, since no name holds one. A collection error has its dotted path for both. */
void identity_key(struct buffer *key, const struct tg_run *run, const struct tg_test *test)
{
    const bool collector = is_collector(run, test);
    key->length = 0;
    if (collector)
        add_dotted_path(key, test->id);
    else
        buffer_add(key, identity_classname(test));
    buffer_add_byte(key, '\0');
    if (collector)
        add_dotted_path(key, test->id);
    else
        buffer_add_text(key, test->name);
}

bool identity_scope(struct buffer *scope, const struct tg_run *run, const struct tg_test *test)
{
    static const char *const fixtures[] = {"setUpClass", "tearDownClass", "setUpModule", "tearDownModule"};
    scope->length = 0;
    if (is_collector(run, test))
        add_dotted_path(scope, test->id);
    else if (span_starts(span_of(test->classname), "unittest.loader."))
        buffer_add_text(scope, test->name);
    for (size_t i = 0; !scope->length && i < COUNT_OF(fixtures); i++)
        if (strcmp(test->name, fixtures[i]) == 0)
            buffer_add(scope, identity_classname(test));
    return scope->length > 0;
}
