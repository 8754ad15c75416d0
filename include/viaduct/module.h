/* Loading and launching CUDA kernels from plain C, with no nvcc at build time. On the CPU side
 * these fail with VIA_ERROR_UNSUPPORTED. The conventions in <viaduct/viaduct.h> apply. */
#ifndef VIADUCT_MODULE_H
#define VIADUCT_MODULE_H

#include <viaduct/viaduct.h>

VIA_BEGIN_C

#define VIA_MAX_MODULE_INPUTS 64
#define VIA_MAX_ARGUMENTS 64

/* A checked handle. Zero is never valid. */
typedef struct via_module {
    uint64_t id;
} via_module;

/* Valid until its module is destroyed. */
typedef struct via_function {
    via_module module;
    void *handle; /* a CUfunction */
} via_function;

/* PTX, a cubin, a fatbin or CUDA C, told apart by content. CUDA C needs NVRTC, which is loaded when
 * first needed, and a kernel must then be extern "C". An NVRTC that is older than the GPU gives
 * PTX, which the driver compiles. */
typedef struct via_module_input {
    const char *path; /* the file to read or, with `data`, a name for messages */
    const void *data;
    size_t size; /* of `data`; 0 for text that ends with a zero */
} via_module_input;

typedef struct via_module_desc {
    size_t struct_size;
    const via_module_input *inputs; /* several are linked, and must then be relocatable */
    const char *const *options;     /* for NVRTC, such as "-DSIZE=4" */
    uint32_t input_count;
    uint32_t option_count;
    char *log; /* gets the compiler's and linker's whole output; optional */
    size_t log_size;
} via_module_desc;

/* Either a value, or a mapped resource: a buffer is passed as its pointer, and an image as its
 * surface object. */
typedef struct via_argument {
    const void *value;
    size_t size;
    via_resource resource;
} via_argument;

/* clang-format off */
#define VIA_VALUE(variable) {(const void *)&(variable), sizeof(__typeof__(variable)), {0}}
#define VIA_MAPPED(resource) {NULL, 0, resource}
/* clang-format on */

typedef struct via_launch_desc {
    size_t struct_size;
    via_function function;
    uint32_t grid[3];  /* in blocks; 0 is 1 */
    uint32_t block[3]; /* in threads; 0 is 1 */
    uint32_t shared_bytes;
    uint32_t argument_count;
    const via_argument *arguments;
    via_stream stream; /* it may be being captured */
} via_launch_desc;

/* Compiles, links and loads. The bridge destroys the module unless the caller has.
 * Errors: VIA_ERROR_BAD_MODULE, VIA_ERROR_FILE, VIA_ERROR_UNSUPPORTED (no NVRTC for this GPU). */
VIA_EXPORT via_status via_module_create(via_bridge *bridge, const via_module_desc *desc,
                                        via_module *module);

/* Waits for the launches made through via_launch. Graphs that captured one must be gone. A zero
 * handle is accepted. Errors: VIA_ERROR_TIMEOUT. */
VIA_EXPORT via_status via_module_destroy(via_bridge *bridge, via_module module);

/* Errors: VIA_ERROR_NOT_FOUND. `size` may be NULL. */
VIA_EXPORT via_status via_module_get_function(via_bridge *bridge, via_module module,
                                              const char *name, via_function *function);
VIA_EXPORT via_status via_module_get_global(via_bridge *bridge, via_module module, const char *name,
                                            void **pointer, size_t *size);

/* Checks the number and sizes of the arguments, where the driver can tell them (CUDA 12.4 on).
 * Errors: VIA_ERROR_NOT_MAPPED, VIA_ERROR_OUT_OF_RANGE (the grid, block or shared memory). */
VIA_EXPORT via_status via_launch(via_bridge *bridge, const via_launch_desc *desc);

VIA_END_C

#endif
