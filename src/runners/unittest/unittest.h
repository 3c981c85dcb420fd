/* unittest's TextTestRunner, and the family of runners built on it. */
#ifndef RUNNERS_UNITTEST_H
#define RUNNERS_UNITTEST_H

#include "runners/parser.h"

extern const struct parser unittest_parser;

#endif
