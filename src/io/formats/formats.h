/* The text formats. Each is listed in registry.c. */
#ifndef VIA_IO_FORMATS_FORMATS_H
#define VIA_IO_FORMATS_FORMATS_H

#include "io/frame.h"

extern const io_format io_colmap_format;
extern const io_format io_lammps_format;
extern const io_format io_obj_format;
extern const io_format io_table_format;
extern const io_format io_xyz_format;

#endif
