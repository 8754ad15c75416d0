/* An operating system's handle of memory, a semaphore or another object. A zeroed one is none. */
#ifndef VIA_OS_HANDLE_H
#define VIA_OS_HANDLE_H

#include "base/common.h"

typedef enum via_os_handle_type {
    VIA_OS_HANDLE_NONE, /* not yet exported, or handed over */
    VIA_OS_HANDLE_FD,
} via_os_handle_type;

typedef struct via_os_handle {
    via_os_handle_type type;
    int fd;
} via_os_handle;

#define VIA_NO_OS_HANDLE ((via_os_handle){VIA_OS_HANDLE_NONE, -1})

#define VIA_NO_DESCRIPTORS()                                                                       \
    VIA_FAIL(VIA_ERROR_LIMIT, "this process has run out of file descriptors; close some or raise " \
                              "'ulimit -n', and try again")

/* A driver that gets no descriptor reports a lack of memory, or an error of its own. This gives the
 * true cause of such a failure, and passes any other status on. */
via_status via_os_handle_diagnose(via_status status);

/* Takes ownership of what a driver has just exported into `handle->fd`. */
via_status via_os_handle_accept(via_os_handle *handle);

/* Gives no handle if the process has run out of them. */
via_os_handle via_os_handle_duplicate(via_os_handle handle);

/* Call it once CUDA, Vulkan or OpenGL has imported the handle successfully. It leaves none in
 * `handle`. A file descriptor then belongs to the driver, so it is forgotten; a Win32 handle
 * would still be ours, and be closed. After a failed import every handle is still the caller's. */
void via_os_handle_imported(via_os_handle *handle);

/* Closes and clears the handle, which may be empty already. */
void via_os_handle_close(via_os_handle *handle);

#endif
