/* Shared by the Check suites. Each test_*.c file is one suite, and registers itself with SUITE. */
#ifndef TEST_UNIT_H
#define TEST_UNIT_H

#include <check.h>
#include <stdio.h>

void unit_register(const char *name, const TTest *const *tests, size_t count);

/* SUITE("csv", quotes_commas, guards_formulas) */
#define SUITE(name, ...)                                                                                               \
    __attribute__((constructor)) static void register_suite(void)                                                      \
    {                                                                                                                  \
        const TTest *const tests[] = {__VA_ARGS__};                                                                    \
        unit_register(name, tests, sizeof tests / sizeof(const TTest *));                                              \
    }

#endif
