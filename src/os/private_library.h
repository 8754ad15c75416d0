/* A second instance of a shared library, with globals of its own. */
#ifndef VIA_OS_PRIVATE_LIBRARY_H
#define VIA_OS_PRIVATE_LIBRARY_H

#include "os/library.h"

#include <viaduct/base.h>

/* The host cannot reach it, and it calls its own functions even where the host has loaded the
 * library too. The libraries that it needs are shared as usual. Errors: VIA_ERROR_FILE. */
via_status via_library_open_private(const char *file, via_library **library);

#endif
