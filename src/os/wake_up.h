/* Lets any thread wake one that is in via_ipc_wait. A signal is remembered until the next wait. */
#ifndef VIA_OS_WAKE_UP_H
#define VIA_OS_WAKE_UP_H

#include "os/handle.h"

/* Gives no handle if the process has run out of them. via_os_handle_close destroys it. */
via_os_handle via_wake_up_create(void);

/* Never blocks. Does nothing if `wake_up` is none. */
void via_wake_up_signal(via_os_handle wake_up);

#endif
