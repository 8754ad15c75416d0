#include "demos/files/particle_file.h"

#include <float.h>
#include <stdlib.h>

#define SNIFFED 512

static const particle_format *const formats[] = {&npy_format, &ply_format, &las_format,
                                                 &tipsy_format, &text_format};

static const struct {
    const char *magic;
    const char *advice;
} unsupported[] = {
    {"\x1f\x8b", "is compressed with gzip; unpack it first"},
    {"PK\x03\x04", "is a ZIP archive; unpack a .npz, or export a workbook as CSV"},
    {"\x89HDF", "is HDF5, which is not supported; export it as .npy or CSV"},
    {"ASTM-E57", "is E57, which is not supported; export it as LAS or PLY"},
    {"# .PCD", "is PCD, which is not supported; export it as PLY"},
    {"glTF", "is glTF, which is not supported; export it as PLY"},
};

static via_status recognise(particle_file *file)
{
    bytes start;
    VIA_TRY(source_peek(&file->source, SNIFFED, &start));
    if (start.size == 0)
        return SOURCE_FAIL(&file->source, "is empty");

    for (size_t i = 0; i < VIA_COUNT(unsupported); i++) {
        if (bytes_start_with(start, unsupported[i].magic))
            return SOURCE_FAIL(&file->source, "%s", unsupported[i].advice);
    }
    for (size_t i = 0; i < VIA_COUNT(formats); i++) {
        if (formats[i]->recognise(start)) {
            file->format = formats[i];
            return VIA_OK;
        }
    }
    return SOURCE_FAIL(&file->source,
                       "is not a supported format: Tipsy, PLY, LAS, .npy or a text table");
}

via_status particle_file_start(particle_file *file)
{
    VIA_TRY(recognise(file));
    file->state = calloc(1, file->format->state_size + 1);
    if (!file->state)
        return VIA_NO_MEMORY("reading a file");

    VIA_TRY(file->format->open(file));
    return file->count != 0 ? VIA_OK : SOURCE_FAIL(&file->source, "holds no particles");
}

via_status particle_file_open(const char *path, decimal_mark mark, particle_file *file)
{
    *file = (particle_file){.mark = mark};
    VIA_TRY(source_open(path, &file->source));
    return particle_file_start(file);
}

void particle_file_close(particle_file *file)
{
    if (file->state && file->format->close)
        file->format->close(file);
    free(file->state);
    file->state = NULL;
    source_close(&file->source);
}

/* Zero times a finite number is zero, and otherwise a NaN. */
static bool is_valid(const particle_batch *batch, size_t i, bool has_masses)
{
    double zero = 0;
    for (size_t axis = 0; axis < 3; axis++)
        zero += 0 * batch->values[POSITION + axis][i];
    if (!has_masses)
        return zero == 0;

    for (size_t axis = 0; axis < 3; axis++)
        zero += 0 * batch->values[VELOCITY + axis][i];
    return zero + 0 * batch->values[MASS][i] == 0 && batch->values[MASS][i] >= 0;
}

/* A test that vectorises. Only a NaN or an infinity has an exponent of all ones, and adding one to
 * that carries into the sign bit. */
static bool is_all_finite(const particle_batch *batch)
{
    uint64_t carries = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < batch->count; i++) {
            uint64_t bits = 0;
            memcpy(&bits, &batch->values[POSITION + axis][i], sizeof bits);
            carries |= (bits & INT64_MAX) + (UINT64_C(1) << (DBL_MANT_DIG - 1));
        }
    }
    return carries <= INT64_MAX;
}

static void drop_invalid(particle_file *file, particle_batch *batch)
{
    if (!file->has_masses && is_all_finite(batch))
        return;

    size_t kept = 0;
    for (size_t i = 0; i < batch->count; i++) {
        if (!is_valid(batch, i, file->has_masses))
            continue;
        for (size_t attribute = 0; attribute < ATTRIBUTES && kept != i; attribute++)
            batch->values[attribute][kept] = batch->values[attribute][i];
        kept++;
    }
    file->invalid += batch->count - kept;
    batch->count = kept;
}

static via_status read_batches(particle_file *file, particle_batch *batch, particle_visitor visit,
                               void *user)
{
    while (file->taken < file->count) {
        VIA_TRY(file->format->read(file, batch));
        if (batch->count == 0)
            file->count = file->taken;
        if (file->guesses_colours && file->taken == 0)
            file->has_colours = batch_has_colours(batch);
        file->taken += batch->count;

        drop_invalid(file, batch);
        if (batch->count != 0)
            VIA_TRY(visit(user, file, batch));
    }

    if (file->invalid == file->count)
        return SOURCE_FAIL(
            &file->source,
            "holds no particles but those with a NaN, an infinity or a negative mass");
    return VIA_OK;
}

via_status particle_file_read(particle_file *file, particle_visitor visit, void *user)
{
    particle_batch *batch = calloc(1, sizeof *batch);
    if (!batch)
        return VIA_NO_MEMORY("reading a file");
    batch->kind = PARTICLE_STAR;

    via_status status = read_batches(file, batch, visit, user);
    free(batch);
    return status;
}

double particle_file_progress(const particle_file *file)
{
    if (file->count != UNKNOWN_COUNT)
        return (double)file->taken / (double)file->count;
    return file->source.size > 0 ? (double)file->source.offset / (double)file->source.size : -1;
}
