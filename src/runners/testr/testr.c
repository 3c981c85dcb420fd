/* testrepository's testr, which names only failures. Their sections look like unittest's, so they are read here only
 * after the "running=" line that shows testr to be at work. */
#include "assemble/counts.h"
#include "base/memory.h"
#include "runners/runner.h"

#include "assemble/death.h"
#include "assemble/sections.h"

enum { COMMAND, RULE, HEADING };

/* Each figure may be followed by how it has changed since the last run. With --list, it only asks which tests there
 * are. */
static const struct shape shapes[] = {
    [COMMAND] = {"testr.command", SIGN_DOTS, SHAPE_OPENS_RUN, .pattern = "running=(?!.* --list).*subunit.*+"},
    [RULE] = {"testr.rule", SIGN_NONE, SHAPE_IN_RUN | SHAPE_WEAK | SHAPE_AFTER_OUTPUT, .pattern = "(?<!=)={70}$"},
    [HEADING] = {"testr.heading", SIGN_SECTION, SHAPE_OPENS_RUN, "^FAIL: (?<id>.++)", .follows = &shapes[RULE]},
    {"testr.total", SIGN_CLOSING_START, SHAPE_IN_RUN,
     .pattern = "^Ran (?<tests>\\d++) tests(?: in (?<seconds>[\\d.]++)s)?$"},
    {"testr.changed-total", SIGN_CLOSING_START,
     .pattern = "Ran (?<tests>\\d++)(?=.*\\([+-])(?: \\([+-]\\d++\\))? tests(?: in (?<seconds>[\\d.]++)s(?: "
                "\\([+-][\\d.]++s\\))?)?$"},
    {"testr.outcome", SIGN_CLOSING_END, SHAPE_STANDS_ALONE,
     .pattern = "(?<!\\S)(?:PASSED|(?<failed>FAILED)) \\(id=\\d++(?<counts>.*)\\)$"},
};

static void read_sections(struct builder *builder, size_t found[STATUS_COUNT])
{
    const struct range *range = builder->range;
    struct section *section = NULL;
    for (size_t i = range->start; i < range->closing; i++) {
        if (range_shape(range, i) == &shapes[HEADING] &&
            (section = sections_add(builder, i, range_text(range, i), TG_FAILED))) {
            const struct span id = builder_group(builder, i, "id");
            const struct test_name name = test_name_of_id(id);
            section->test = builder_new_test(builder, &name, i);
            const size_t known = section->test ? builder_find(builder, span_of(section->test->id)) : NOT_FOUND;
            if (known != NOT_FOUND)
                section->test = builder->tests[known];
            else if (section->test && builder_add(builder, section->test) != NOT_FOUND)
                section->test->status = TG_FAILED;
            /* Its tags and a rule stand below it. */
            while (i + 1 < range->closing && span_starts(range_text(range, i + 1), "tags: "))
                i++;
            i += i + 1 < range->closing;
            section->details = section->output = section->end = i + 1;
            found[TG_FAILED]++;
        } else if (section && range_shape(range, i) != &shapes[RULE]) {
            section_extend(builder, section, i, false);
        }
    }
}

static bool read_run(struct builder *builder)
{
    static const struct count_meaning meanings[] = {{"failures", TG_FAILED}, {"skips", TG_SKIPPED}, {NULL, TG_PASSED}};
    const struct range *range = builder->range;
    struct counts counts = counts_read(builder->assembly, range, meanings);
    size_t found[STATUS_COUNT] = {0};
    counts_pass_the_rest(&counts);
    read_sections(builder, found);
    if (!range_has_closing(range) && !builder->test_count)
        return false;
    builder_start_at(builder, builder->section_count ? builder->sections[0].heading : range->closing);
    if (range_has_closing(range))
        builder_compare(builder, &counts, found, false);
    else
        death_conclude(builder, &(struct death){.from = range->end, .to = range->end});
    return true;
}

const struct grammar testr_grammar = {"testr",  {shapes, COUNT_OF(shapes)}, ACTIVITY_BUSY_ON_STDOUT, start_at_own_signs,
                                      read_run, traceback_explain};
