#include "files/tipsy.h"

#include "support/common.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#define WORD 4
#define HEADER_SIZE 28 /* one word of padding follows, which may hold junk */
#define LONGEST_RECORD 12

/* Words of the header. The first two hold the time. */
enum {
    TOTAL = 2,
    DIMENSIONS = 3,
    FIRST_KIND_COUNT = 4
};

/* Words of every record. */
enum {
    MASS = 0,
    POSITION = 1,
    VELOCITY = 4
};

static const struct {
    size_t words;
    size_t softening; /* gas keeps it in the smoothing length's place */
} layouts[PARTICLE_KINDS] = {
    [PARTICLE_GAS] = {12, 9},
    [PARTICLE_DARK] = {9, 7},
    [PARTICLE_STAR] = {11, 9},
};

static uint32_t word_at(const unsigned char *bytes, size_t index, bool big_endian)
{
    uint32_t word = 0;
    for (size_t i = 0; i < WORD; i++)
        word = word << 8 | bytes[WORD * index + (big_endian ? i : WORD - 1 - i)];
    return word;
}

static float float_at(const unsigned char *bytes, size_t index, bool big_endian)
{
    uint32_t word = word_at(bytes, index, big_endian);
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static bool has_byte_order(const unsigned char *header, bool big_endian)
{
    uint32_t dimensions = word_at(header, DIMENSIONS, big_endian);
    return dimensions >= 1 && dimensions <= 3;
}

static via_status report_short_read(const particle_file *file, const char *where)
{
    if (ferror(file->stream))
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s': %s", file->path, strerror(errno));
    return VIA_FAIL(VIA_ERROR_FILE, "'%s' is truncated: it ends %s", file->path, where);
}

static via_status check_size(particle_file *file, uint64_t record_bytes)
{
    uint64_t size = (uint64_t)file->size;
    uint64_t expected = HEADER_SIZE + WORD + record_bytes;
    if (file->size >= 0 && size < expected)
        return VIA_FAIL(VIA_ERROR_FILE,
                        "'%s' is truncated: its %" PRIu64 " particles need %" PRIu64
                        " bytes, and it has %" PRIu64,
                        file->path, file->count, expected, size);
    if (file->size >= 0 && size > expected)
        return VIA_FAIL(VIA_ERROR_FILE,
                        "'%s' has %" PRIu64 " bytes more than its %" PRIu64 " particles need; only "
                        "single-precision Tipsy is supported",
                        file->path, size - expected, file->count);

    unsigned char padding[WORD];
    if (fread(padding, sizeof padding, 1, file->stream) != 1)
        return report_short_read(file, "inside its header");
    return VIA_OK;
}

via_status tipsy_open(particle_file *file)
{
    unsigned char header[HEADER_SIZE] = {0};
    size_t length = fread(header, 1, sizeof header, file->stream);
    file->format = "tipsy";
    file->big_endian = has_byte_order(header, true);
    bool recognised = file->big_endian || has_byte_order(header, false);
    if (length < sizeof header && (recognised || ferror(file->stream)))
        return report_short_read(file, "inside its header");

    uint64_t record_bytes = 0;
    for (size_t kind = 0; kind < PARTICLE_KINDS; kind++) {
        uint64_t count = word_at(header, FIRST_KIND_COUNT + kind, file->big_endian);
        file->count += count;
        file->kind_ends[kind] = file->count;
        record_bytes += count * layouts[kind].words * WORD;
    }

    if (!recognised || file->count != word_at(header, TOTAL, file->big_endian))
        return VIA_FAIL(VIA_ERROR_FILE,
                        "'%s' is not a Tipsy file, the one format that is supported", file->path);
    return check_size(file, record_bytes);
}

static particle decode(const unsigned char *record, particle_kind kind, bool big_endian)
{
    float softening = float_at(record, layouts[kind].softening, big_endian);
    particle particle = {
        .mass = float_at(record, MASS, big_endian),
        .softening = isfinite(softening) && softening > 0 ? softening : 0,
        .kind = kind,
    };
    for (size_t axis = 0; axis < 3; axis++) {
        particle.position[axis] = float_at(record, POSITION + axis, big_endian);
        particle.velocity[axis] = float_at(record, VELOCITY + axis, big_endian);
    }
    return particle;
}

via_status tipsy_read(particle_file *file, particle *particles, size_t *count)
{
    particle_kind kind = PARTICLE_GAS;
    while (kind < PARTICLE_STAR && file->taken >= file->kind_ends[kind])
        kind++;

    unsigned char records[PARTICLE_BATCH * LONGEST_RECORD * WORD];
    size_t record_size = layouts[kind].words * WORD;
    *count = VIA_MIN(file->kind_ends[kind] - file->taken, PARTICLE_BATCH);
    if (fread(records, record_size, *count, file->stream) != *count)
        return report_short_read(file, "before its last particle");

    for (size_t i = 0; i < *count; i++)
        particles[i] = decode(records + i * record_size, kind, file->big_endian);
    return VIA_OK;
}
