/* The lines of unittest's TextTestRunner, and of the runners that are built on it. */
#ifndef RUNNERS_UNITTEST_SHAPES_H
#define RUNNERS_UNITTEST_SHAPES_H

#include "shapes/shape.h"

enum unittest_shape {
    UNITTEST_HEADING,
    UNITTEST_SUCCESS_HEADING,
    UNITTEST_DOCSTRING,
    UNITTEST_DOCSTRING_START,
    UNITTEST_PASSED,
    UNITTEST_FAILED,
    UNITTEST_TEST,
    UNITTEST_TEST_START,
    UNITTEST_NAME,
    UNITTEST_UNSURE_TEST,
    UNITTEST_UNSURE_START,
    UNITTEST_UNSURE_NAME,
    ABSLTEST_RUN,
    ABSLTEST_RESULT,
    PYTORCH_RETRY,
    UNITTEST_RULE,
    UNITTEST_LAST_RULE,
    UNITTEST_CAPTURED,
    NOSE_CAPTURED,
    UNITTEST_DURATIONS,
    UNITTEST_DURATION,
    UNITTEST_DOTS,
    UNITTEST_OK,
    UNITTEST_FAILURE,
    UNITTEST_RESULT,
    TESTTOOLS_START,
    ABSLTEST_START,
    GOOGLETEST,
    DJANGO_SET_UP,
    UNITTEST_SHAPE_COUNT = DJANGO_SET_UP + 18,
};

extern const struct shape unittest_shapes[UNITTEST_SHAPE_COUNT];

#define UNITTEST(name) (&unittest_shapes[UNITTEST_##name])

static inline bool unittest_shape_is_among(const struct shape *shape, enum unittest_shape first,
                                           enum unittest_shape last)
{
    return (uintptr_t)shape >= (uintptr_t)&unittest_shapes[first] &&
           (uintptr_t)shape <= (uintptr_t)&unittest_shapes[last];
}

#endif
