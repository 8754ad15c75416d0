/* The binary formats. Each is listed in formats.c. */
#ifndef VIA_IO_BINARY_FORMATS_H
#define VIA_IO_BINARY_FORMATS_H

#include "io/binary/field.h"
#include "io/frame.h"

extern const io_format io_las_format;
extern const io_format io_npy_format;
extern const io_format io_npz_format;
extern const io_format io_pcd_format;
extern const io_format io_ply_format;
extern const io_format io_snapshot_format;
extern const io_format io_tipsy_format;

#define FAIL_WITHOUT(source, format, library)                                                      \
    SOURCE_FAIL(source, "is " format ", which needs " library "; this Viaduct was built without "  \
                        "it")

/* A build recognises these two formats even if it cannot read them. */
static inline bool is_hdf5(bytes start)
{
    static const char magic[] = "\x89HDF\r\n\x1a\n";
    const size_t least_user_block = 512; /* it may come first, and its size is a power of two */
    for (size_t at = least_user_block; at + strlen(magic) <= start.size; at *= 2) {
        if (memcmp(start.data + at, magic, strlen(magic)) == 0)
            return true;
    }
    return bytes_start_with(start, "\x89HDF");
}

/* A ZIP archive whose first member is a .npy file. */
static inline bool is_npz(bytes start)
{
    const size_t name_length = 26;
    const size_t name = 30;
    if (!bytes_start_with(start, "PK\x03\x04") || start.size < name)
        return false;
    size_t end = name + (size_t)little_endian(start.data + name_length, 2);
    return end <= start.size &&
           memcmp(start.data + end - strlen(".npy"), ".npy", strlen(".npy")) == 0;
}

#endif
