/* Deciding which columns are the position, the velocity and the rest. */
#ifndef VIA_IO_ROLES_ROLES_H
#define VIA_IO_ROLES_ROLES_H

#include "io/frame.h"
#include "io/text/numeral.h"

/* `columns` is the user's choice of position, or NULL. The first `count` particles are in the
 * frame. It fails if there is no position. */
via_status io_assign_roles(io_frame *frame, const char *columns, size_t count);

/* As via_reader_find. The message of a failure has the status `missing`. */
via_status io_find_column(const io_frame *frame, cell wanted, via_status missing,
                          via_role_source *found);

#endif
