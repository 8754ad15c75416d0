/* Tipsy snapshots, in either byte order: a header, then gas, dark and star records of floats. */
#include "demos/files/formats/format.h"

#include <inttypes.h>

#define WORD ((size_t)4)
#define HEADER_SIZE 32 /* its last word is padding, which may hold junk */

/* Words of the header. The first two hold the time. */
enum {
    TOTAL = 2,
    DIMENSIONS = 3,
    FIRST_KIND_COUNT = 4
};

static const struct {
    size_t words;
    size_t softening; /* gas keeps it in the smoothing length's place */
} layouts[PARTICLE_KINDS] = {
    [PARTICLE_GAS] = {12, 9},
    [PARTICLE_DARK] = {9, 7},
    [PARTICLE_STAR] = {11, 9},
};

typedef struct tipsy {
    bool big_endian;
    uint64_t kind_ends[PARTICLE_KINDS];
} tipsy;

static uint64_t word_at(const unsigned char *header, size_t index, bool big_endian)
{
    return field_bits(header + WORD * index, WORD, big_endian);
}

static bool is_header(bytes start, bool big_endian)
{
    if (start.size < WORD * (FIRST_KIND_COUNT + PARTICLE_KINDS))
        return false;

    uint64_t total = 0;
    for (size_t kind = 0; kind < PARTICLE_KINDS; kind++)
        total += word_at(start.data, FIRST_KIND_COUNT + kind, big_endian);
    uint64_t dimensions = word_at(start.data, DIMENSIONS, big_endian);
    return dimensions >= 1 && dimensions <= 3 && total == word_at(start.data, TOTAL, big_endian);
}

static bool recognise(bytes start)
{
    return is_header(start, true) || is_header(start, false);
}

static via_status open_tipsy(particle_file *file)
{
    tipsy *tipsy = file->state;
    const unsigned char *header = NULL;
    VIA_TRY(source_take(&file->source, HEADER_SIZE, "inside its header", &header));
    tipsy->big_endian = is_header((bytes){header, HEADER_SIZE}, true);
    file->has_masses = true;

    uint64_t expected = HEADER_SIZE;
    for (size_t kind = 0; kind < PARTICLE_KINDS; kind++) {
        uint64_t count = word_at(header, FIRST_KIND_COUNT + kind, tipsy->big_endian);
        tipsy->kind_ends[kind] = file->count += count;
        expected += count * layouts[kind].words * WORD;
    }

    uint64_t size = (uint64_t)file->source.size;
    if (file->source.size < 0 || size == expected)
        return VIA_OK;
    if (size < expected)
        return SOURCE_FAIL(&file->source,
                           "is truncated: its %" PRIu64 " particles need %" PRIu64
                           " bytes, and it has %" PRIu64,
                           file->count, expected, size);
    return SOURCE_FAIL(&file->source,
                       "has %" PRIu64 " bytes more than its %" PRIu64
                       " particles need; only single-precision Tipsy is supported",
                       size - expected, file->count);
}

static via_status read_tipsy(particle_file *file, particle_batch *batch)
{
    const tipsy *tipsy = file->state;
    particle_kind kind = PARTICLE_GAS;
    while (kind < PARTICLE_STAR && file->taken >= tipsy->kind_ends[kind])
        kind++;

    /* A record starts with the mass, the position and the velocity. */
    record_layout layout = {.size = layouts[kind].words * WORD};
    for (size_t i = 0; i < ATTRIBUTES; i++) {
        if (i < COLOUR || i >= MASS)
            layout.fields[i] = (field){FIELD_FLOAT, WORD, tipsy->big_endian};
        layout.offsets[i] = WORD * (i == SOFTENING ? layouts[kind].softening
                                    : i < COLOUR   ? i + 1
                                                   : 0);
    }
    batch->kind = kind;
    return records_read(&file->source, &layout, tipsy->kind_ends[kind] - file->taken, batch);
}

const particle_format tipsy_format = {"tipsy",    recognise,  sizeof(tipsy),
                                      open_tipsy, read_tipsy, NULL};
