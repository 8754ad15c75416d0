/* An operating system's name for memory or a semaphore, on its way from exporter to importer. */
#ifndef VIA_OS_HANDLE_H
#define VIA_OS_HANDLE_H

#include "base/common.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/eventfd.h>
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

#define VIA_NO_DESCRIPTORS()                                                                       \
    VIA_FAIL(VIA_ERROR_LIMIT, "this process has run out of file descriptors; close some or raise " \
                              "'ulimit -n', and try again")

/* A driver that gets no descriptor reports a lack of memory, or an error of its own. This gives the
 * true cause of such a failure, and passes any other status on. */
static inline via_status via_os_handle_diagnose(via_status status)
{
    if (status != VIA_ERROR_OUT_OF_MEMORY && status != VIA_ERROR_DRIVER &&
        status != VIA_ERROR_LIMIT)
        return status;

    int spare = eventfd(0, EFD_CLOEXEC);
    if (spare >= 0)
        (void)close(spare);
    else if (errno == EMFILE)
        return VIA_NO_DESCRIPTORS();
    else if (errno == ENFILE)
        return VIA_FAIL(VIA_ERROR_LIMIT, "the system has run out of file descriptors; try again");
    return status;
}

/* Takes over what a driver has just exported into `handle->fd`. Mesa 22.3's lavapipe leaves it open
 * across exec, and reports success with -1 when it has no descriptor to give. */
static inline via_status via_os_handle_accept(via_os_handle *handle)
{
    if (handle->fd < 0)
        return VIA_NO_DESCRIPTORS();
    handle->type = VIA_OS_HANDLE_FD;
    (void)fcntl(handle->fd, F_SETFD, FD_CLOEXEC);
    return VIA_OK;
}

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
