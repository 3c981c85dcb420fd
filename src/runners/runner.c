#include "runners/runner.h"

#include "base/memory.h"
#include "shapes/filter.h"

#include <stdatomic.h>
#include <stdlib.h>

extern const struct grammar behave_grammar, doctest_grammar, green_grammar, nox_grammar, pybuild_grammar,
    pytest_grammar, python_grammar, regrtest_grammar, stestr_grammar, swebench_grammar, sympy_grammar, testr_grammar,
    tox_grammar, trial_grammar, unittest_grammar, ward_grammar, zope_grammar;

/* pytest runs unittest's cases, so its frames decide first whose crash a dump shows. unittest's lines are the least
 * distinctive, so it comes after the runners that are built on it. */
const struct grammar *const grammars[] = {
    &tox_grammar,     &nox_grammar,    &pybuild_grammar, &regrtest_grammar, &swebench_grammar, &pytest_grammar,
    &sympy_grammar,   &stestr_grammar, &testr_grammar,   &trial_grammar,    &green_grammar,    &zope_grammar,
    &doctest_grammar, &behave_grammar, &ward_grammar,    &unittest_grammar, &python_grammar};
const size_t grammar_count = COUNT_OF(grammars);
_Static_assert(COUNT_OF(grammars) <= MOST_TABLES, "the filter has a bit for each table");

const struct filter *grammars_filter(void)
{
    static _Atomic(struct filter *) shared;
    struct filter *known = atomic_load(&shared);
    if (known)
        return known;
    const struct shape_table *tables[COUNT_OF(grammars)];
    for (size_t i = 0; i < grammar_count; i++)
        tables[i] = &grammars[i]->shapes;
    struct filter *made = filter_new(tables, grammar_count);
    if (atomic_compare_exchange_strong(&shared, &known, made))
        return made;
    free(made);
    return known;
}

/* Whether one run can have both signs. A report ends a run, so progress after it is another's. */
static bool leads_to(enum sign sign, enum sign later, bool is_interrupted, const struct range *range)
{
    switch (sign) {
    case SIGN_TEST_START:
        return later == SIGN_RESULT || (later == SIGN_CLOSING && !range_has_closing(range));
    case SIGN_PART:
        return !is_interrupted && !sign_is_progress(later);
    case SIGN_SECTION:
        return later != SIGN_TEST;
    case SIGN_CAPTURED:
        return !is_interrupted || later != SIGN_TEST;
    default:
        return !is_interrupted;
    }
}

struct run_start start_at_own_signs(struct assembly *assembly, const struct signs *before, const struct range *range)
{
    (void)assembly;
    struct run_start start = {range->closing, true};
    enum sign later = SIGN_CLOSING; /* the run's own sign after this one */
    bool is_interrupted = false;    /* by another run or a command, since then */
    for (size_t at = before->count, others = 0; at-- > 0 && others++ < MOST_SIGNS_OF_OTHERS;) {
        const struct held_line *line = signs_line(before, at);
        const enum sign sign = line_sign(line);
        is_interrupted |= sign_is_closing(sign) || sign_is_orchestrators(sign);
        if (line->table != range->table || sign > SIGN_CAPTURED || (sign == SIGN_RESULT && is_interrupted))
            continue;
        if (!leads_to(sign, later, is_interrupted, range))
            break;
        start.line = line_has_trait(line, SHAPE_WEAK) ? start.line : before->indexes[at];
        later = sign;
        is_interrupted = false;
        others = 0;
    }
    return start;
}
