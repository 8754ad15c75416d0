/* ASPRS LAS 1.0 to 1.4, uncompressed, with any of the point formats 0 to 10. */
#include "demos/files/formats/format.h"

#define WHERE "inside its header"
#define COMPRESSED_BITS 0xc0

/* Bytes of the header. */
enum {
    MAJOR_VERSION = 24,
    MINOR_VERSION = 25,
    POINTS_OFFSET = 96,
    POINT_FORMAT = 104,
    RECORD_SIZE = 105,
    SHORT_COUNT = 107,
    SCALES = 131,
    SHIFTS = 155,
    OLD_HEADER_SIZE = 227,
    LONG_COUNT = 247, /* from 1.4 on */
};

static const struct {
    size_t size;
    size_t colours; /* 0 for none */
} point_formats[] = {{20, 0}, {28, 0},  {26, 20}, {34, 28}, {57, 0}, {63, 28},
                     {30, 0}, {36, 30}, {38, 30}, {59, 0},  {67, 30}};

typedef struct las {
    double scales[3];
    double shifts[3];
} las;

static bool recognise(bytes start)
{
    return bytes_start_with(start, "LASF");
}

static via_status read_layout(particle_file *file, const unsigned char *header)
{
    unsigned format = header[POINT_FORMAT];
    record_layout *layout = &file->layout;
    layout->size = (size_t)field_bits(header + RECORD_SIZE, 2, false);
    if (format & COMPRESSED_BITS)
        return SOURCE_FAIL(&file->source,
                           "is LAZ, which is compressed and not supported; convert it "
                           "to LAS, with laszip or 'pdal translate'");
    if (header[MAJOR_VERSION] != 1 || header[MINOR_VERSION] > 4 ||
        format >= VIA_COUNT(point_formats))
        return SOURCE_FAIL(&file->source,
                           "is LAS %u.%u with point format %u; up to 1.4 and 10 can be read",
                           header[MAJOR_VERSION], header[MINOR_VERSION], format);
    if (layout->size < point_formats[format].size)
        return SOURCE_FAIL(&file->source,
                           "has a damaged header: point format %u needs %zu bytes, not %zu", format,
                           point_formats[format].size, layout->size);

    las *las = file->state;
    file->has_colours = point_formats[format].colours != 0;
    for (size_t axis = 0; axis < 3; axis++) {
        field wide = {FIELD_FLOAT, sizeof(double), false};
        las->scales[axis] = field_read(wide, header + SCALES + axis * wide.size);
        las->shifts[axis] = field_read(wide, header + SHIFTS + axis * wide.size);
        layout->fields[POSITION + axis] = (field){FIELD_SIGNED, sizeof(int32_t), false};
        layout->offsets[POSITION + axis] = axis * sizeof(int32_t);
        layout->fields[COLOUR + axis] = (field){FIELD_UNSIGNED, file->has_colours ? 2 : 0, false};
        layout->offsets[COLOUR + axis] = point_formats[format].colours + axis * sizeof(uint16_t);
    }
    return VIA_OK;
}

static via_status open_las(particle_file *file)
{
    source *source = &file->source;
    const unsigned char *header = NULL;
    VIA_TRY(source_take(source, OLD_HEADER_SIZE, WHERE, &header));
    VIA_TRY(read_layout(file, header));
    uint64_t start = field_bits(header + POINTS_OFFSET, 4, false);
    file->count = field_bits(header + SHORT_COUNT, 4, false);

    if (header[MINOR_VERSION] == 4) {
        const unsigned char *count = NULL;
        VIA_TRY(source_skip(source, LONG_COUNT - OLD_HEADER_SIZE, WHERE));
        VIA_TRY(source_take(source, sizeof(uint64_t), WHERE, &count));
        file->count = VIA_MAX(file->count, field_bits(count, sizeof(uint64_t), false));
    }

    if (start < source->offset)
        return SOURCE_FAIL(source, "has a damaged header: its points start inside it");
    VIA_TRY(source_skip(source, start - source->offset, "before its first point"));
    return source_check_claim(source, file->count, file->layout.size, "points");
}

static via_status read_las(particle_file *file, particle_batch *batch)
{
    const las las = *(const struct las *)file->state;
    VIA_TRY(particle_file_read_records(file, batch));
    for (size_t axis = 0; axis < 3; axis++) {
        double *values = batch->values[POSITION + axis];
        for (size_t i = 0; i < batch->count; i++)
            values[i] = values[i] * las.scales[axis] + las.shifts[axis];
    }
    return VIA_OK;
}

const particle_format las_format = {"las", recognise, sizeof(las), open_las, read_las, NULL};
