#include "support/suite.h"

#include <stdlib.h>
#include <unistd.h>

int run_tests(const char *name, const TTest *const *tests)
{
    Suite *suite = suite_create(name);
    for (; *tests != NULL; tests++) {
        /* A case each, so that CK_RUN_CASE picks one test. */
        TCase *one = tcase_create((*tests)->name);
        tcase_set_timeout(one, 240);
        tcase_add_test(one, *tests);
        suite_add_tcase(suite, one);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

const char *reference_data(void)
{
    const char *folder = getenv("HWSCOPE_REFERENCE_DATA");
    folder = folder != NULL ? folder : HWSCOPE_SOURCE_DIR "/../shared";
    return access(folder, R_OK) == 0 ? folder : NULL;
}
