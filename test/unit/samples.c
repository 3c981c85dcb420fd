#include "samples.h"

#include "unit.h"

#include <glob.h>

static void visit_each(const char *pattern, void (*visit)(const char *path, struct span log))
{
    static char bytes[1 << 16];
    glob_t found;
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        FILE *file = fopen(found.gl_pathv[i], "rb");
        ck_assert_ptr_nonnull(file);
        const size_t length = fread(bytes, 1, sizeof bytes, file);
        ck_assert(feof(file));
        fclose(file);
        visit(found.gl_pathv[i], (struct span){bytes, length});
    }
    globfree(&found);
}

void samples_each(void (*visit)(const char *path, struct span log))
{
    visit_each("samples/*.log", visit);
}

void cases_each(void (*visit)(const char *path, struct span log))
{
    visit_each("test/cases/*/*.log", visit);
}
