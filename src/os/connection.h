/* A connection that another library reads and writes, such as Xlib's to its server. */
#ifndef VIA_OS_CONNECTION_H
#define VIA_OS_CONNECTION_H

#include "os/handle.h"

/* A duplicate of that library's socket, which stays valid when the library closes its own. */
via_os_handle via_connection_share(int socket);

bool via_connection_is_broken(via_os_handle connection);

/* Makes every wait on it end, in any thread, as if the peer had gone. */
void via_connection_break(via_os_handle connection);

/* Between these, a write of this thread's to a pipe or socket whose peer has gone fails, and does
 * not end the process with SIGPIPE. They do not nest. */
void via_connection_begin_writing(void);
void via_connection_end_writing(void);

#endif
