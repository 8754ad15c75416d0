#include "io/registry.h"

#include "io/foreign.h"
#include "io/formats/formats.h"

/* A table takes any text, so it comes last. */
static const io_format *const text_formats[] = {
    &io_lammps_format, &io_colmap_format, &io_obj_format, &io_xyz_format, &io_table_format, NULL};

static const io_format *first_to_recognise(const io_format *const *formats, bytes start)
{
    while (*formats && !(*formats)->recognise(start))
        formats++;
    return *formats;
}

via_status io_recognise(source *source, const io_format **format)
{
    bytes start;
    VIA_TRY(io_source_peek(source, SOURCE_SNIFFED, &start));
    if (start.size == 0)
        return SOURCE_FAIL(source, "is empty");
    *format = first_to_recognise(io_binary_formats, start);
    if (*format)
        return VIA_OK;

    bool is_text = false;
    VIA_TRY(io_source_decode_text(source, &is_text));
    VIA_TRY(io_source_peek(source, SOURCE_SNIFFED, &start));
    *format = is_text ? first_to_recognise(io_binary_formats, start) : NULL;
    if (*format)
        return VIA_OK;

    VIA_TRY(io_refuse_foreign(source, start));
    if (!is_text)
        return SOURCE_FAIL(source, "is not a supported format: Tipsy, PLY, PCD, LAS, LAZ, HDF5, "
                                   ".npy, .npz or text");
    *format = first_to_recognise(text_formats, start);
    return VIA_OK;
}
