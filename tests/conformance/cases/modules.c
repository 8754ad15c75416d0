/* Kernels that are compiled, linked and launched at run time. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#include <viaduct/module.h>

static const char kernel[] = "extern \"C\" __device__ unsigned triple(unsigned);\n"
                             "extern \"C\" { __device__ unsigned bias; }\n"
                             "extern \"C\" __global__ void work(unsigned *to, unsigned value)\n"
                             "{ *to = triple(value) + bias + EXTRA; }\n";
static const char library[] = ".version 7.0\n.target sm_75\n.address_size 64\n"
                              ".visible .func (.param .b32 result) triple(.param .b32 value) {\n"
                              ".reg .u32 x; ld.param.u32 x, [value]; mul.lo.u32 x, x, 3;\n"
                              "st.param.u32 [result], x; ret; }\n";

static via_status create(fixture *fixture, const char *first, const char *second, char *log,
                         via_module *module)
{
    via_module_input inputs[] = {{"first", first, 0}, {"second", second, 0}};
    via_module_desc desc = {sizeof desc,     inputs, (const char *[]){"-DEXTRA=1000"},
                            second ? 2 : 1,  1,      NULL,
                            VIA_MESSAGE_SIZE};
    desc.log = log;
    via_status status = via_module_create(fixture->bridge, &desc, module);
    return status == VIA_ERROR_UNSUPPORTED ? fixture_skip(fixture, via_error_message()) : status;
}

static via_status refuse_launches(const fixture *fixture, via_launch_desc launch)
{
    launch.argument_count = 1;
    REFUSED(VIA_ERROR_INVALID_ARGUMENT, "more than 1", via_launch(fixture->bridge, &launch));
    launch.argument_count = 2;
    launch.block[0] = 1 << 20;
    REFUSED(VIA_ERROR_OUT_OF_RANGE, "threads", via_launch(fixture->bridge, &launch));
    return VIA_OK;
}

static via_status links_and_launches(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    via_module module;
    via_resource buffer;
    via_mapping mapped;
    void *bias = NULL;
    size_t size = 0;
    uint32_t value = 5;
    VIA_TRY(create(fixture, kernel, library, NULL, &module));
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(via_module_get_global(bridge, module, "bias", &bias, &size));
    VIA_TRY(via_memory_write(bridge, bias, &(uint32_t){100}, size, fixture->stream));

    via_argument arguments[] = {VIA_MAPPED(buffer), VIA_VALUE(value)};
    via_launch_desc launch = VIA_DESC(via_launch_desc, .arguments = arguments, .argument_count = 2,
                                      .stream = fixture->stream);
    REFUSED(VIA_ERROR_NOT_FOUND, "'rest'",
            via_module_get_function(bridge, module, "rest", &launch.function));
    VIA_TRY(via_module_get_function(bridge, module, "work", &launch.function));
    REFUSED(VIA_ERROR_NOT_MAPPED, "'specimen'", via_launch(bridge, &launch));

    VIA_TRY(via_map(bridge, &(via_access){buffer, VIA_DISCARD}, 1, fixture->stream, &mapped));
    VIA_TRY(refuse_launches(fixture, launch));
    VIA_TRY(via_launch(bridge, &launch));
    VIA_TRY(via_unmap(bridge, &buffer, 1, fixture->stream));
    VIA_TRY(via_module_destroy(bridge, module));
    REFUSED(VIA_ERROR_STALE_HANDLE, "module", via_launch(bridge, &launch));
    return graphics_expect(fixture, buffer, 0, &(uint32_t){1115}, STAMP_SIZE);
}

static via_status bad_code_returns_the_log(fixture *fixture)
{
    via_module module;
    char log[VIA_MESSAGE_SIZE] = "";
    REFUSED(VIA_ERROR_BAD_MODULE, "nonsense",
            create(fixture, ".version 7.0\n.target sm_75\n.entry a() { nonsense; }", NULL, log,
                   &module));
    CHECK(strstr(log, "nonsense"));

    via_status status = create(fixture, "__global__ void a() { missing(); }", NULL, log, &module);
    if (fixture->skipped)
        return status;
    REFUSED(VIA_ERROR_BAD_MODULE, "first(1)", status);
    CHECK(strstr(log, "missing"));
    REFUSED(VIA_ERROR_BAD_MODULE, "triple",
            create(fixture, kernel, "__device__ int other;", log, &module));
    return VIA_OK;
}

const fixture_case module_cases[] = {
    {"module.links_and_launches", links_and_launches,
     NEEDS_CUDA | NEEDS_VULKAN | NEEDS_TIMELINES | NEEDS_ONE_COPY},
    {"module.bad_code_returns_the_log", bad_code_returns_the_log,
     NEEDS_CUDA | NEEDS_VULKAN | NEEDS_TIMELINES | NEEDS_ONE_COPY},
    {0},
};
