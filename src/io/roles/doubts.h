/* Names that usually mean a role, in files where they mean something else. */
#ifndef VIA_IO_ROLES_DOUBTS_H
#define VIA_IO_ROLES_DOUBTS_H

#include "io/frame.h"

/* Takes back each role that the first `count` values speak against, and reports what is doubtful.
 */
void io_doubt_roles(io_frame *frame, size_t count);

#endif
