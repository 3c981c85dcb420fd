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
void identity_names(struct buffer *key, const struct tg_run *run, const struct tg_test *test)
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

void identity_key(struct buffer *key, const struct tg_run *run, const struct tg_test *test)
{
    identity_names(key, run, test);
    buffer_add_byte(key, '\0');
    buffer_add_text(key, run->env);
}

bool identity_has_envs(const struct tg_report *report)
{
    for (size_t r = 0; r < report->runs.count; r++)
        if (report->runs.items[r]->env)
            return true;
    return false;
}

/* Run numbers start again where a log follows one of the same name. */
bool identity_same_log(const struct tg_run *previous, const struct tg_run *run)
{
    return run->number > previous->number && strcmp(run->source, previous->source) == 0;
}

bool identity_is_worse(const struct tg_run *run, const struct tg_test *test, const struct tg_run *other_run,
                       const struct tg_test *other)
{
    if (test_is_red(run, test) != test_is_red(other_run, other))
        return test_is_red(run, test);
    return status_worse(other->status, test->status) != other->status;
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

size_t identity_scopes_of(const struct tg_test *test, struct span scopes[MOST_SCOPES])
{
    const struct span classname = identity_classname(test);
    struct span rest = classname;
    size_t count = 0;
    for (struct span part; count < MOST_SCOPES && span_split(&rest, '.', &part);) {
        scopes[count++] = part;
        scopes[count++] = span_head(classname, (size_t)(part.start - classname.start) + part.length);
    }
    return count;
}
