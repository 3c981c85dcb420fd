/* A run while its runner's reader fills it. */
#ifndef ASSEMBLE_BUILDER_H
#define ASSEMBLE_BUILDER_H

#include "assemble/names.h"
#include "assemble/traceback.h"
#include "base/table.h"
#include "shapes/range.h"

struct builder {
    struct assembly *assembly;
    struct range *range;
    struct tg_run *run;
    explain_fn *explain;

    struct tg_test **tests; /* in the order in which they will be listed; a reader may set one to NULL to drop it */
    size_t test_count;
    size_t test_capacity;
    struct table by_id; /* among the first `indexed` */
    size_t indexed;

    struct section *sections; /* see sections.h */
    size_t section_count;
    size_t section_capacity;

    struct run_clock {
        double before; /* the stamp at which the run's first line began */
        double first;
    } clock;
    size_t cut_line; /* the first that named a test and may have been wrapped, or 0 */

    struct arena memory; /* the reader's own, until the run is finished */
    struct clip text;
};

/* False when memory runs out. */
bool builder_open(struct builder *builder, struct assembly *assembly, struct range *range, const char *runner,
                  explain_fn *explain);

/* The run, with its tests and their text; or NULL when memory runs out. */
struct tg_run *builder_finish(struct builder *builder);

void builder_free(struct builder *builder);

/* The run starts at that line of the range, and not at the first. */
void builder_start_at(struct builder *builder, size_t index);

/* A test that the line at `index` names, which is not yet among the run's. NULL when memory runs out. */
struct tg_test *builder_new_test(struct builder *builder, const struct test_name *name, size_t index);

/* Returns its index in `tests`, or NOT_FOUND if `test` is NULL or memory runs out. */
size_t builder_add(struct builder *builder, struct tg_test *test);

/* The index of the latest test with that id, or NOT_FOUND. */
size_t builder_find(struct builder *builder, struct span id);

/* Puts the tests whose id is a file's first, as they were in time. */
void builder_list_files_first(struct builder *builder);

/* A copy that lasts until the run is finished, and can be compared with a test's id whatever its encoding. */
struct span builder_copy(struct builder *builder, struct span text);

/* The lines as one text, good until the next call. */
struct span builder_text(struct builder *builder, size_t from, size_t to);

/* A group of the line's own shape; empty if it has none. */
struct span builder_group(struct builder *builder, size_t index, const char *group);

/* Keeps the lines as the output of a test, if --capture may want it. */
void builder_keep_output(struct builder *builder, struct tg_test *test, size_t from, size_t to, bool may_be_red);

/* Gives the test the time between the stamps of its name and of its result, unless the runner timed it. */
void builder_time(struct builder *builder, struct tg_test *test, size_t name, size_t result);

/* The stamp at which the first byte of a line was written, and a test's time by two such stamps. */
double builder_begun(const struct builder *builder, size_t index);
void test_set_clock_time(struct tg_test *test, double begun, double ended);

/* Keeps the clock's durations only if the stamps span the duration that the run declared, or are our own. */
void builder_check_clock(struct builder *builder);

/* Fails the run for a reason that is no test's. Returns the failure, or NULL. */
struct tg_test *run_fail(struct assembly *assembly, struct tg_run *run, size_t line, struct span why);

/* Likewise, for a run that has a closing line though it could not start. */
void run_fail_to_start(struct assembly *assembly, struct tg_run *run, size_t line, struct span why);

#endif
