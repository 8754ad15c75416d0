/* What modules need of a compute side. */
#ifndef VIA_INTEROP_SIDES_MODULE_LOADER_H
#define VIA_INTEROP_SIDES_MODULE_LOADER_H

#include "interop/sides/compute_side.h"

#include <viaduct/module.h>

#define VIA_MODULE_LOG_SIZE 16384

typedef enum via_code_kind {
    VIA_CODE_SOURCE,
    VIA_CODE_PTX,
    VIA_CODE_CUBIN,
    VIA_CODE_FATBIN,
} via_code_kind;

typedef struct via_code {
    via_code_kind kind;
    const char *name;
    char *bytes; /* with a zero after them; the caller frees them, after a failure too */
    size_t size;
} via_code;

typedef struct via_loader_ops {
    via_status (*architecture)(via_compute_side *side, int *architecture);
    /* Appends to a log of VIA_MODULE_LOG_SIZE. */
    via_status (*load)(via_compute_side *side, const via_code *codes, uint32_t count, char *log,
                       void **module);
    void (*unload)(via_compute_side *side, void *module);
    via_status (*function)(via_compute_side *side, void *module, const char *name, void **function);
    via_status (*global)(via_compute_side *side, void *module, const char *name, void **pointer,
                         size_t *size);
    /* The arguments are checked unless `sizes` is NULL. */
    via_status (*launch)(via_compute_side *side, const via_launch_desc *desc, void **values,
                         const size_t *sizes);
} via_loader_ops;

extern const via_loader_ops via_cuda_loader_ops;

#endif
