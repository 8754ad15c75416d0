/* An operating system's name for memory or a semaphore, on its way from exporter to importer. */
#ifndef VIA_INTEROP_OS_HANDLE_H
#define VIA_INTEROP_OS_HANDLE_H

#include <fcntl.h>
#include <unistd.h>

typedef enum via_os_handle_type {
    VIA_OS_HANDLE_NONE, /* not yet exported, or handed over */
    VIA_OS_HANDLE_FD,
} via_os_handle_type;

typedef struct via_os_handle {
    via_os_handle_type type;
    int fd;
} via_os_handle;

#define VIA_NO_OS_HANDLE ((via_os_handle){VIA_OS_HANDLE_NONE, -1})

/* Gives no handle if the process has run out of them. */
static inline via_os_handle via_os_handle_duplicate(via_os_handle handle)
{
    int fd = fcntl(handle.fd, F_DUPFD_CLOEXEC, 0);
    return fd >= 0 ? (via_os_handle){VIA_OS_HANDLE_FD, fd} : VIA_NO_OS_HANDLE;
}

/* Does nothing to a handle that an importer took. */
static inline void via_os_handle_close(via_os_handle *handle)
{
    if (handle->type == VIA_OS_HANDLE_FD)
        (void)close(handle->fd);
    *handle = VIA_NO_OS_HANDLE;
}

#endif
