/* Vector addition in plain C, from a PTX string, into a buffer that graphics could draw. */
#include "demos/examples/example.h"

#include <viaduct/module.h>

/* sum[i] += term[i], with one thread for each i in one block. */
static const char ptx[] = ".version 7.0\n"
                          ".target sm_75\n"
                          ".address_size 64\n"
                          ".entry add(.param .u64 sum, .param .u64 term) {\n"
                          "    .reg .u32 index;\n"
                          "    .reg .u64 to, from;\n"
                          "    .reg .f32 a, b;\n"
                          "    mov.u32 index, %tid.x;\n"
                          "    ld.param.u64 to, [sum];\n"
                          "    ld.param.u64 from, [term];\n"
                          "    mad.wide.u32 to, index, 4, to;\n"
                          "    mad.wide.u32 from, index, 4, from;\n"
                          "    ld.f32 a, [to];\n"
                          "    ld.f32 b, [from];\n"
                          "    add.f32 a, a, b;\n"
                          "    st.f32 [to], a;\n"
                          "}\n";

int main(void)
{
    via_bridge *bridge = NULL;
    via_module module;
    via_function add;
    check(via_bridge_create(&VIA_DESC(via_bridge_desc, .flags = VIA_BRIDGE_ALLOW_STAGED), &bridge));
    check(via_module_create(
        bridge,
        &VIA_DESC(via_module_desc, .input_count = 1, .inputs = &(via_module_input){.data = ptx}),
        &module));
    check(via_module_get_function(bridge, module, "add", &add));

    float values[WORDS];
    void *term = NULL;
    for (int i = 0; i < WORDS; i++)
        values[i] = (float)i;
    check(via_memory_create(bridge, BYTES, &term));
    check(via_memory_write(bridge, term, values, BYTES, NULL));

    /* A launch refuses a resource that is not mapped. */
    via_resource sum;
    via_mapping mapped;
    check(via_buffer_create(bridge, &VIA_DESC(via_buffer_desc, .size = BYTES), &sum));
    check(via_map(bridge, &(via_access){sum, VIA_READ_WRITE}, 1, NULL, &mapped));
    via_argument arguments[] = {VIA_MAPPED(sum), VIA_VALUE(term)};
    for (int turn = 0; turn < 3; turn++)
        check(via_launch(bridge, &VIA_DESC(via_launch_desc, .function = add, .block = {WORDS},
                                           .arguments = arguments, .argument_count = 2)));
    check(via_memory_read(bridge, mapped.pointer, values, BYTES, NULL));
    check(via_unmap(bridge, &sum, 1, NULL));

    for (int i = 0; i < WORDS; i++)
        require(values[i] == (float)(3 * i), "a sum is wrong");
    check(via_bridge_destroy(bridge));
    return 0;
}
