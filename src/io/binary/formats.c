#include "io/binary/formats.h"

#include "io/registry.h"

#ifndef VIA_WITH_HDF5
static via_status refuse_hdf5(io_frame *frame)
{
    return FAIL_WITHOUT(frame->source, "HDF5", "libhdf5");
}

const io_format io_snapshot_format = {.name = "hdf5", .recognise = is_hdf5, .open = refuse_hdf5};
#endif

#ifndef VIA_WITH_LIBZIP
static via_status refuse_npz(io_frame *frame)
{
    return FAIL_WITHOUT(frame->source, "a .npz archive", "libzip");
}

const io_format io_npz_format = {.name = "npz", .recognise = is_npz, .open = refuse_npz};
#endif

/* Tipsy has no signature, so it comes last. */
const io_format *const io_binary_formats[] = {
    &io_npy_format, &io_npz_format,      &io_ply_format,   &io_pcd_format,
    &io_las_format, &io_snapshot_format, &io_tipsy_format, NULL};
