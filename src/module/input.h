/* One input of a module, read and recognised. */
#ifndef VIA_MODULE_INPUT_H
#define VIA_MODULE_INPUT_H

#include "interop/sides/module_loader.h"

/* Refuses a binary that is shorter than its header says, which the driver would read past. */
via_status via_code_read(const via_module_input *input, via_code *code);

#endif
