/* Giving each test the text of its sections. */
#ifndef RUNNERS_PYTEST_LANDING_H
#define RUNNERS_PYTEST_LANDING_H

#include "runners/pytest/session.h"

/* After sections_match, and once the tests have their statuses. A section that matched no test was printed by one, and
 * joins the output of the section before it. */
void sections_land(struct session *session);

#endif
