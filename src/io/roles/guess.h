/* Roles for columns that have no names, from their first values. */
#ifndef VIA_IO_ROLES_GUESS_H
#define VIA_IO_ROLES_GUESS_H

#include "io/frame.h"

/* `count` particles are in the columns. A position that is set already stays. Anything but the
 * plainest reading gets a warning. */
void io_guess_roles(io_frame *frame, size_t first_column, size_t count);

#endif
