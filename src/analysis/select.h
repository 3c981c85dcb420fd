/* What --env, --status and --match select. */
#ifndef ANALYSIS_SELECT_H
#define ANALYSIS_SELECT_H

#include "model/options.h"
#include "model/report.h"

struct selector {
    const tg_options *options;
    struct pattern *match;
};

void selector_open(struct selector *selector, const tg_options *options);
bool selector_accepts(const struct selector *selector, const char *id, enum tg_status status, bool flaky);
/* `env` may be NULL. */
bool selector_accepts_env(const struct selector *selector, const char *env);
/* A failed input or command concerns every env. */
bool selector_accepts_run(const struct selector *selector, const struct tg_run *run);
/* TG_ERROR_ARGUMENT, with a diagnostic, if the pattern proved too costly for some id. */
enum tg_error selector_close(struct selector *selector);

#endif
