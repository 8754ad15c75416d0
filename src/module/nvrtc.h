/* Compiling CUDA C with NVRTC, which is looked for at run time. */
#ifndef VIA_MODULE_NVRTC_H
#define VIA_MODULE_NVRTC_H

#include "module/input.h"

/* Turns source into a cubin for `architecture`, such as 90, or into PTX for the driver to compile
 * if NVRTC does not know that one. Appends the compiler's output to the log. With several inputs,
 * the code is relocatable. */
via_status via_nvrtc_compile(const via_module_desc *desc, int architecture, via_code *code,
                             char *log);

#endif
