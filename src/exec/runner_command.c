#include "exec/runner_command.h"

#include "base/memory.h"
#include "base/span.h"

static struct span program_of(const char *word)
{
    struct span name = span_of(word);
    name = span_from(name, span_find_last_byte(name, '/') + 1);
    name = span_from(name, span_find_last_byte(name, '\\') + 1);
    span_chop(&name, ".exe");
    return name.length ? name : span_of(word);
}

/* The word that names what a Python is to run; else the first. */
static char *const *main_word(char *const *command)
{
    const struct span program = program_of(command[0]);
    if (!span_starts(program, "python") && !span_starts(program, "pypy") && !span_is(program, "py"))
        return command;
    char *const *word = command + 1;
    for (; *word && **word == '-' && strcmp(*word, "-c") != 0; word++)
        word += word[1] && (strcmp(*word, "-W") == 0 || strcmp(*word, "-X") == 0);
    return *word && **word != '-' ? word : command;
}

bool command_is_runner(char *const *command)
{
    static const char *const runners[] = {"pytest", "pytest-3",  "py.test",  "unittest",
                                          "nose2",  "nosetests", "xmlrunner"};
    static const char *const djangos[] = {"manage.py", "django", "django-admin"};
    char *const *word = main_word(command);
    const struct span name = program_of(*word);
    bool is_runner = span_starts(name, "test") && span_ends(name, ".py");
    for (size_t i = 0; i < COUNT_OF(runners); i++)
        is_runner |= span_is(name, runners[i]);
    for (size_t i = 0; i < COUNT_OF(djangos); i++)
        is_runner |= span_is(name, djangos[i]) && word[1] && strcmp(word[1], "test") == 0;
    return is_runner;
}
