/* Points as a .npy array: one to a row or, for a long array of two or three rows, one to
 * a column. */
#include "demos/files/formats/format.h"
#include "demos/files/formats/npy.h"
#include "os/file.h"

#include <inttypes.h>
#include <stdlib.h>

#define WIDEST_TRANSPOSED 16 /* more columns than this, in few rows, are points */

typedef struct npy_points {
    bool by_attribute; /* each attribute is one run in the file */
    int64_t start;
} npy_points;

static bool recognise(bytes start)
{
    return bytes_start_with(start, NPY_MAGIC);
}

static via_status open_npy(particle_file *file)
{
    npy_header header;
    VIA_TRY(npy_read_header(&file->source, &header));
    bool transposed = header.rows <= 3 && header.rows >= 2 && header.columns > WIDEST_TRANSPOSED;
    uint64_t width = transposed ? header.rows : header.columns;
    file->count = transposed ? header.columns : header.rows;
    if (header.dimensions != 2 || width < 2 || width > LONGEST_RECORD / sizeof(double))
        return SOURCE_FAIL(&file->source,
                           "is %" PRIu64 " by %" PRIu64 "; points are N by 2 or more columns",
                           header.rows, header.columns);

    size_t colours = colour_column_of((size_t)width);
    file->guesses_colours = colours != 0;
    file->layout.size = (size_t)width * header.element.size;
    for (size_t axis = 0; axis < VIA_MIN(width, 3); axis++) {
        file->layout.fields[POSITION + axis] = header.element;
        file->layout.offsets[POSITION + axis] = axis * header.element.size;
        file->layout.fields[COLOUR + axis] = colours != 0 ? header.element : (field){0};
        file->layout.offsets[COLOUR + axis] = (colours + axis) * header.element.size;
    }

    npy_points *npy = file->state;
    npy->by_attribute = header.by_column != transposed;
    if (npy->by_attribute)
        VIA_TRY(source_hold_rest(&file->source, &npy->start));
    return source_check_claim(&file->source, file->count, file->layout.size, "points");
}

static via_status read_npy(particle_file *file, particle_batch *batch)
{
    const npy_points *npy = file->state;
    if (!npy->by_attribute)
        return particle_file_read_records(file, batch);

    batch->count = (size_t)VIA_MIN(file->count - file->taken, PARTICLE_BATCH);
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        unsigned char run[PARTICLE_BATCH * sizeof(double)];
        field field = file->layout.fields[i];
        uint64_t offset = file->layout.offsets[i] * file->count + file->taken * field.size;
        if (field.size == 0)
            continue;
        if (!via_file_seek(file->source.stream, npy->start + (int64_t)offset, SEEK_SET) ||
            fread(run, field.size, batch->count, file->source.stream) != batch->count)
            return SOURCE_FAIL(&file->source, "is truncated: it ends before its last point");
        records_decode_field(field, run, field.size, batch->count, batch->values[i]);
    }
    return VIA_OK;
}

const particle_format npy_format = {"npy", recognise, sizeof(npy_points), open_npy, read_npy, NULL};
