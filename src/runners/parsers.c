#include "base/memory.h"
#include "runners/parser.h"
#include "runners/plain.h"
#include "runners/pytest/pytest.h"
#include "runners/pytest/startup.h"
#include "runners/unittest/unittest.h"

/* pytest runs unittest's cases, so its frames decide first whose crash a dump shows. unittest's lines are the
 * least distinctive, so it comes last. */
const struct parser *const parsers[] = {&pytest_parser, &pytest_startup_parser, &sympy_parser,        &stestr_parser,
                                        &testr_parser,  &trial_parser,          &closing_only_parser, &unittest_parser};
const size_t parser_count = COUNT_OF(parsers);

_Static_assert(COUNT_OF(parsers) <= MOST_PARSERS, "a stream has a place for each parser");
