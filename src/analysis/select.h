/* The --status and --match tests. */
#ifndef ANALYSIS_SELECT_H
#define ANALYSIS_SELECT_H

#include "model/options.h"

struct selector {
    const tg_options *options;
    struct pattern *match;
};

void selector_open(struct selector *selector, const tg_options *options);
bool selector_accepts(const struct selector *selector, const char *id, enum tg_status status, bool flaky);
/* TG_ERROR_ARGUMENT, with a diagnostic, if the pattern proved too costly for some id. */
enum tg_error selector_close(struct selector *selector);

#endif
