#include "model/runner.h"

#include "base/memory.h"

static const struct runner runners[] = {
    {"unittest", ID_DOTTED, true, false, "unittest.SkipTest", "tests", "-v"},
    {"pytest", ID_NODE, false, true, "pytest.skip", "pytest tests", "-v"},
    {"sympy", ID_NODE, false, true, "Skipped", "tests", "--verbose"},
    {"stestr", ID_DOTTED, true, false, "unittest.SkipTest", "tests", NULL},
    {"testr", ID_DOTTED, false, false, "unittest.SkipTest", "tests", NULL},
    {"trial", ID_DOTTED, false, false, "unittest.SkipTest", "tests", "--reporter=verbose"},
    {"green", ID_DOTTED, true, false, "unittest.SkipTest", "tests", NULL},
    {"zope.testrunner", ID_DOTTED, true, false, "unittest.SkipTest", "tests", NULL},
    {"doctest", ID_DOTTED, true, false, "skipped", "tests", NULL},
    {"behave", ID_DOTTED, true, false, "skipped", "tests", NULL},
    {"ward", ID_DOTTED, true, false, "skipped", "tests", NULL},
    /* These run no tests themselves. Their runs stand for an environment, a command or an input that failed. */
    {"tox", ID_DOTTED, false, false, "skipped", "tests", NULL},
    {"nox", ID_DOTTED, false, false, "skipped", "tests", NULL},
    {"pybuild", ID_DOTTED, false, false, "skipped", "tests", NULL},
    {"swebench", ID_DOTTED, false, false, "skipped", "tests", NULL},
    {"testglean", ID_DOTTED, false, false, "skipped", "tests", NULL},
};

const struct runner *runner_find(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(runners); i++)
        if (span_is(name, runners[i].name))
            return &runners[i];
    return NULL;
}

const struct runner *runner_named(const char *name)
{
    const struct runner *runner = runner_find(span_of(name));
    return runner ? runner : &runners[0];
}
