/* What the installed NVRTC makes for GPUs that it knows, and that it does not. It needs no GPU. */
#include "module/nvrtc.h"
#include "tests/unit/unit.h"

#define TURING 75
#define KEPLER 35

static via_status compile(int architecture, via_code *code)
{
    char log[VIA_MODULE_LOG_SIZE] = "";
    via_module_input input = {.data = "extern \"C\" __global__ void work(int *to) { *to = 1; }"};
    VIA_TRY(via_code_read(&input, code));
    return via_nvrtc_compile(&VIA_DESC(via_module_desc, .input_count = 1), architecture, code, log);
}

static void a_known_gpu_gets_machine_code(void **state)
{
    (void)state;
    via_code code;
    assert_ok(compile(TURING, &code));
    assert_int_equal(code.kind, VIA_CODE_CUBIN);
    assert_memory_equal(code.bytes, "\177ELF", 4);
    free(code.bytes);
}

/* No GPU has compute capability 7.9 or 99.0. */
static void an_unknown_gpu_gets_the_nearest_older_ptx(void **state)
{
    (void)state;
    static const struct {
        int architecture;
        const char *target;
    } rows[] = {{79, ".target sm_75\n"}, {990, ".target sm_"}};

    for (size_t i = 0; i < VIA_COUNT(rows); i++) {
        via_code code;
        assert_ok(compile(rows[i].architecture, &code));
        assert_int_equal(code.kind, VIA_CODE_PTX);
        assert_int_equal(code.size, strlen(code.bytes));
        assert_non_null(strstr(code.bytes, rows[i].target));
        assert_non_null(strstr(code.bytes, ".entry work"));
        free(code.bytes);
    }
}

static void a_gpu_that_nvrtc_has_dropped_is_refused(void **state)
{
    (void)state;
    via_code code;
    assert_int_equal(compile(KEPLER, &code), VIA_ERROR_UNSUPPORTED);
    assert_non_null(strstr(via_error_message(), "compute capability 3.5"));
    free(code.bytes);
}

int main(void)
{
    via_code code;
    via_status status = compile(TURING, &code);
    free(code.bytes);
    if (status == VIA_ERROR_UNSUPPORTED) {
        puts(via_error_message());
        return EXIT_SKIPPED;
    }

    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_known_gpu_gets_machine_code),
        cmocka_unit_test(an_unknown_gpu_gets_the_nearest_older_ptx),
        cmocka_unit_test(a_gpu_that_nvrtc_has_dropped_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
