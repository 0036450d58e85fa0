/* Turns a file of START_TESTs into a program: end it with TESTS(first, second, ...). */
#ifndef TESTS_SUPPORT_SUITE_H
#define TESTS_SUPPORT_SUITE_H

#include <check.h>

int run_tests(const char *name, const TTest *const *tests);

/* The folder of reference data, or NULL. */
const char *reference_data(void);

#define TESTS(...)                                                                                           \
    int main(void)                                                                                           \
    {                                                                                                        \
        return run_tests(__FILE__, (const TTest *[]){__VA_ARGS__, NULL});                                    \
    }

/* The same, but skipped when there is no reference data. */
#define CONFORMANCE_TESTS(...)                                                                               \
    int main(void)                                                                                           \
    {                                                                                                        \
        return reference_data() == NULL ? 77 : run_tests(__FILE__, (const TTest *[]){__VA_ARGS__, NULL});    \
    }

#endif
