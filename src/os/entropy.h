/* Random bytes that nobody can guess. */
#ifndef VIA_OS_ENTROPY_H
#define VIA_OS_ENTROPY_H

#include <viaduct/base.h>

/* `size` is at most 256. Errors: VIA_ERROR_UNSUPPORTED. */
via_status via_entropy_read(void *bytes, size_t size);

#endif
