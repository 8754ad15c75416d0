/* A failure keeps its status and its message through the clean-up that follows it. */
#include "tests/unit/unit.h"

static int clean_ups;

static via_status clean_up(via_status result)
{
    clean_ups++;
    return via_error_set(result, "the clean-up");
}

static void expect(via_status status, via_status expected, const char *message)
{
    assert_int_equal(status, expected);
    assert_string_equal(via_error_message(), message);
    assert_int_equal(clean_ups, 1);
    clean_ups = 0;
}

static void a_clean_up_fails_work_that_went_well(void **state)
{
    (void)state;
    via_status status = VIA_OK;
    expect(VIA_FIRST_FAILURE(status, clean_up(VIA_ERROR_DRIVER)), VIA_ERROR_DRIVER, "the clean-up");
}

static void a_clean_up_does_not_hide_the_cause(void **state)
{
    (void)state;
    via_status status = VIA_FAIL(VIA_ERROR_FILE, "%s", "the disk is 100% full");
    expect(VIA_FIRST_FAILURE(status, clean_up(VIA_ERROR_DRIVER)), status, "the disk is 100% full");
    expect(VIA_FIRST_FAILURE(status, clean_up(VIA_OK)), status, "the disk is 100% full");
}

static via_status fail_and_clean_up(void)
{
    via_status status = VIA_FAIL(VIA_ERROR_TIMEOUT, "inner");
    status = VIA_FIRST_FAILURE(status, clean_up(VIA_ERROR_DRIVER));
    assert_string_equal(via_error_message(), "inner");
    return status;
}

static void clean_ups_nest(void **state)
{
    (void)state;
    via_status status = VIA_FAIL(VIA_ERROR_FILE, "outer");
    expect(VIA_FIRST_FAILURE(status, fail_and_clean_up()), VIA_ERROR_FILE, "outer");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_up_fails_work_that_went_well),
        cmocka_unit_test(a_clean_up_does_not_hide_the_cause),
        cmocka_unit_test(clean_ups_nest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
