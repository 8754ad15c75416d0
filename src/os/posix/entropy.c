#include "os/entropy.h"

#include "base/common.h"

#include <errno.h>
#include <unistd.h>

via_status via_entropy_read(void *bytes, size_t size)
{
    if (getentropy(bytes, size) != 0)
        return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "the system gives no random bytes: %s",
                        strerror(errno));
    return VIA_OK;
}
