#include "io/binary/formats.h"

#include "io/registry.h"

/* Tipsy has no signature, so it comes last. */
const io_format *const io_binary_formats[] = {&io_npy_format, &io_ply_format, &io_las_format,
                                              &io_tipsy_format, NULL};
