/* One input of a module, read and recognised. */
#ifndef VIA_MODULE_INPUT_H
#define VIA_MODULE_INPUT_H

#include <viaduct/module.h>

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

/* Refuses a binary that is shorter than its header says, which the driver would read past. */
via_status via_code_read(const via_module_input *input, via_code *code);

#endif
