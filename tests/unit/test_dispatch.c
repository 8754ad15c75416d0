/* How a job finds its kernel's entry for a bridge's compute side. */
#include "kernels/common/dispatch.h"
#include "kernels/testing/fill.h"
#include "tests/unit/unit.h"

#include <string.h>

static void a_side_without_an_entry_is_refused_by_name(void **state)
{
    (void)state;
    via_bridge *bridge = NULL;
    assert_ok(via_bridge_create(&unit_bridge, &bridge));
    via_kernel partial = via_fill_kernel;
    if (unit_bridge.compute == VIA_COMPUTE_CPU)
        partial.cpu = NULL;
    else
        partial.cuda = NULL;

    via_fill_job job = {0};
    assert_int_equal(via_dispatch(&partial, bridge, &job, sizeof job, NULL), VIA_ERROR_UNSUPPORTED);
    assert_non_null(strstr(via_error_message(), partial.name));
    assert_non_null(strstr(via_error_message(), via_compute_name(unit_bridge.compute)));
    assert_ok(via_bridge_destroy(bridge));
}

/* On CUDA, each bridge here is the primary context's only user, so each gets a new context. */
static void a_kernel_runs_on_one_bridge_after_another(void **state)
{
    (void)state;
    for (uint32_t round = 1; round <= 3; round++) {
        via_bridge *bridge = NULL;
        via_fill_job job = {.value = {{round, 2, 3, 4}}, .count = 1};
        via_words filled = {0};
        assert_ok(via_bridge_create(&unit_bridge, &bridge));
        assert_ok(via_memory_create(bridge, sizeof filled, (void **)&job.memory));
        assert_ok(VIA_DISPATCH(via_fill, bridge, &job, NULL));
        assert_ok(via_memory_read(bridge, job.memory, &filled, sizeof filled, NULL));
        assert_memory_equal(&filled, &job.value, sizeof filled);
        assert_ok(via_bridge_destroy(bridge));
    }
}

int main(int count, char **arguments)
{
    unit_choose_bridge(count, arguments);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_side_without_an_entry_is_refused_by_name,
                                  unit_check_validation),
        cmocka_unit_test_teardown(a_kernel_runs_on_one_bridge_after_another, unit_check_validation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
