/* The binary formats. Each is listed in formats.c. */
#ifndef VIA_IO_BINARY_FORMATS_H
#define VIA_IO_BINARY_FORMATS_H

#include "io/frame.h"

extern const io_format io_las_format;
extern const io_format io_npy_format;
extern const io_format io_ply_format;
extern const io_format io_tipsy_format;

#endif
