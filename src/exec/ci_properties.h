/* What a CI system says of the build, in its variables. */
#ifndef EXEC_CI_PROPERTIES_H
#define EXEC_CI_PROPERTIES_H

#include "testglean.h"

/* Adds the properties commit, branch and build, each unless the options have it. */
void ci_properties_add(tg_options *options);

#endif
