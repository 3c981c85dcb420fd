/* The sections of a report, each of which holds text about one test. A reader finds them and says whose they are. */
#ifndef ASSEMBLE_SECTIONS_H
#define ASSEMBLE_SECTIONS_H

#include "assemble/builder.h"

struct section {
    size_t heading; /* these four are lines of the range, in order */
    size_t details;
    size_t output; /* `end` if it has none */
    size_t end;
    struct span title;
    struct span text; /* stands for the lines of the details, where a reader had to mend them; else empty */
    enum tg_status status;
    struct tg_test *test; /* NULL until it is known */
    bool is_of_subtest;   /* so its title says more than the test's id does */
    unsigned kind;        /* the reader's own */
};

/* Adds one that has no lines yet but its heading. NULL when memory runs out. Adding moves the earlier ones. */
struct section *sections_add(struct builder *builder, size_t heading, struct span title, enum tg_status status);

/* Lets the section go on to the line at `index`. Once a line is captured output, so are those after it. */
void section_extend(struct builder *builder, struct section *section, size_t index, bool is_captured);

/* Good until the builder's text is next used. */
struct span section_details(struct builder *builder, const struct section *section);

/* Gives each test the text of its sections. The first that has the test's status explains it. */
void sections_attach(struct builder *builder);

#endif
