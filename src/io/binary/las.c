/* ASPRS LAS 1.0 to 1.4 and LAZ, with the point formats 0 to 10. The fields have laspy's names. */
#include "base/text.h"
#include "io/binary/formats.h"
#include "io/binary/laz.h"

/* Bytes of the description of one field in a point's extra bytes. */
enum {
    EXTRA_TYPE = 2,
    EXTRA_OPTIONS = 3,
    EXTRA_NAME = 4,
    EXTRA_SCALES = 112,
    EXTRA_ORIGINS = 136,
    EXTRA_END = 192,
};

#define EXTRA_NAME_SIZE 32
#define HAS_SCALE 0x08
#define HAS_ORIGIN 0x10

typedef struct las_field {
    const char *name; /* NULL ends a list */
    char kind;
    uint8_t size;
    uint8_t offset;
    uint8_t shift;
    uint8_t bits;
} las_field;

static const las_field legacy_fields[] = {
    {"intensity", 'u', 2, 12, 0, 0},
    {"return_number", 'u', 1, 14, 0, 3},
    {"number_of_returns", 'u', 1, 14, 3, 3},
    {"scan_direction_flag", 'u', 1, 14, 6, 1},
    {"edge_of_flight_line", 'u', 1, 14, 7, 1},
    {"classification", 'u', 1, 15, 0, 5},
    {"synthetic", 'u', 1, 15, 5, 1},
    {"key_point", 'u', 1, 15, 6, 1},
    {"withheld", 'u', 1, 15, 7, 1},
    {"scan_angle_rank", 'i', 1, 16, 0, 0},
    {"user_data", 'u', 1, 17, 0, 0},
    {"point_source_id", 'u', 2, 18, 0, 0},
    {0},
};

static const las_field extended_fields[] = {
    {"intensity", 'u', 2, 12, 0, 0},
    {"return_number", 'u', 1, 14, 0, 4},
    {"number_of_returns", 'u', 1, 14, 4, 4},
    {"synthetic", 'u', 1, 15, 0, 1},
    {"key_point", 'u', 1, 15, 1, 1},
    {"withheld", 'u', 1, 15, 2, 1},
    {"overlap", 'u', 1, 15, 3, 1},
    {"scanner_channel", 'u', 1, 15, 4, 2},
    {"scan_direction_flag", 'u', 1, 15, 6, 1},
    {"edge_of_flight_line", 'u', 1, 15, 7, 1},
    {"classification", 'u', 1, 16, 0, 0},
    {"user_data", 'u', 1, 17, 0, 0},
    {"scan_angle", 'i', 2, 18, 0, 0},
    {"point_source_id", 'u', 2, 20, 0, 0},
    {0},
};

static const las_field time_fields[] = {{"gps_time", 'f', 8, 0, 0, 0}, {0}};
static const las_field infrared_fields[] = {{"nir", 'u', 2, 0, 0, 0}, {0}};
static const las_field colour_fields[] = {
    {"red", 'u', 2, 0, 0, 0}, {"green", 'u', 2, 2, 0, 0}, {"blue", 'u', 2, 4, 0, 0}, {0}};

static const las_field waveform_fields[] = {
    {"wavepacket_index", 'u', 1, 0, 0, 0},
    {"wavepacket_offset", 'u', 8, 1, 0, 0},
    {"wavepacket_size", 'u', 4, 9, 0, 0},
    {"return_point_wave_location", 'f', 4, 13, 0, 0},
    {"x_t", 'f', 4, 17, 0, 0},
    {"y_t", 'f', 4, 21, 0, 0},
    {"z_t", 'f', 4, 25, 0, 0},
    {0},
};

typedef struct las {
    las_header header;
    record_layout layout;
    laz *laz;
} las;

static bool recognise(bytes start)
{
    return bytes_start_with(start, "LASF");
}

static via_status add_fields(io_frame *frame, const las_field *fields, size_t offset)
{
    las *las = frame->state;
    /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): each list ends in a field of zeros */
    for (const las_field *next = fields; next->name; next++) {
        record_field field = {.type = {.kind = (field_kind)next->kind, .size = next->size},
                              .offset = offset + next->offset,
                              .shift = next->shift,
                              .bits = next->bits};
        VIA_TRY(io_records_add(frame, &las->layout, next->name, strlen(next->name), field, 1));
    }
    return VIA_OK;
}

static via_status add_standard_fields(io_frame *frame)
{
    las *las = frame->state;
    const las_header *header = &las->header;
    for (uint32_t axis = 0; axis < 3; axis++) {
        record_field field = {.type = {.kind = FIELD_SIGNED, .size = sizeof(int32_t)},
                              .offset = axis * sizeof(int32_t),
                              .scaled = true,
                              .scale = header->scales[axis],
                              .origin = header->origins[axis]};
        VIA_TRY(io_records_add(frame, &las->layout, &"xyz"[axis], 1, field, 1));
        io_frame_set_role(frame, (int)axis, axis, 0);
    }

    bool extended = header->format_number >= LAS_FIRST_EXTENDED_FORMAT;
    VIA_TRY(add_fields(frame, extended ? extended_fields : legacy_fields, 0));
    if (header->format.time)
        VIA_TRY(add_fields(frame, time_fields, header->format.time));
    if (header->format.colour)
        VIA_TRY(add_fields(frame, colour_fields, header->format.colour));
    if (header->format.infrared)
        VIA_TRY(add_fields(frame, infrared_fields, header->format.infrared));
    return header->format.waveform ? add_fields(frame, waveform_fields, header->format.waveform)
                                   : VIA_OK;
}

/* Each component of a scaled vector has its own scale, so it is a column of its own. */
static via_status add_extra_field(io_frame *frame, const unsigned char *description,
                                  record_field field, uint32_t components)
{
    las *las = frame->state;
    const char *given = (const char *)description + EXTRA_NAME;
    unsigned options = description[EXTRA_TYPE] != 0 ? description[EXTRA_OPTIONS] : 0;
    char name[2 * EXTRA_NAME_SIZE];
    VIA_FORMAT(name, "%.*s", EXTRA_NAME_SIZE, given);
    field.scaled = options & (HAS_SCALE | HAS_ORIGIN);
    if (!field.scaled)
        return io_records_add(frame, &las->layout, name, strlen(name), field, components);

    for (uint32_t i = 0; i < components; i++, field.offset += field.type.size) {
        const unsigned char *numbers = description + i * sizeof(double);
        field.scale = options & HAS_SCALE ? little_endian_double(numbers + EXTRA_SCALES) : 1;
        field.origin = options & HAS_ORIGIN ? little_endian_double(numbers + EXTRA_ORIGINS) : 0;
        if (components > 1)
            VIA_FORMAT(name, "%.*s[%u]", EXTRA_NAME_SIZE, given, i);
        VIA_TRY(io_records_add(frame, &las->layout, name, strlen(name), field, 1));
    }
    return VIA_OK;
}

/* Types 1 to 10 are numbers, 11 to 30 are two or three of those, and 0 is a run of bytes. */
static via_status add_extra_fields(io_frame *frame)
{
    static const char kinds[] = "uiuiuiuiff";
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8};
    const las_header *header = &((const las *)frame->state)->header;
    size_t offset = header->format.size;
    for (size_t at = 0; at + EXTRA_END <= header->extra_bytes.size; at += EXTRA_END) {
        const unsigned char *description = header->extra_bytes.data + at;
        unsigned type = description[EXTRA_TYPE];
        size_t index = type != 0 ? (type - 1) % VIA_COUNT(sizes) : 0;
        size_t count = type != 0 ? (type - 1) / VIA_COUNT(sizes) + 1 : description[EXTRA_OPTIONS];
        if ((type != 0 && count > 3) || count * sizes[index] > header->record_size - offset)
            break;

        record_field field = {.type = {.kind = (field_kind)kinds[index], .size = sizes[index]},
                              .offset = offset};
        if (count != 0)
            VIA_TRY(add_extra_field(frame, description, field, (uint32_t)count));
        offset += count * sizes[index];
    }

    if (offset != header->record_size)
        io_frame_warn(frame,
                      "does not describe the last %zu bytes of each point; they were left out",
                      header->record_size - offset);
    return VIA_OK;
}

static via_status open_las(io_frame *frame)
{
    las *las = frame->state;
    VIA_TRY(io_las_read_header(frame, &las->header));
    las->layout.size = las->header.record_size;
    VIA_TRY(add_standard_fields(frame));
    VIA_TRY(add_extra_fields(frame));
    frame->fillable = las->header.compressed || frame->source->size >= 0;
    if (las->header.compressed)
#ifdef VIA_WITH_LASZIP
        return io_laz_open(frame, &las->header, &las->laz);
#else
        return FAIL_WITHOUT(frame->source, "LAZ", "LASzip");
#endif
    return io_source_check_claim(frame->source, frame->count, las->layout.size, "points");
}

static via_status read_las(io_frame *frame, size_t *count)
{
    las *las = frame->state;
#ifdef VIA_WITH_LASZIP
    if (las->laz)
        return io_laz_read(frame, las->laz, &las->layout, count);
#endif
    if (frame->taken == frame->count)
        VIA_TRY(io_records_recount(frame, las->layout.size, las->header.end));
    return io_records_read(frame, &las->layout, frame->count - frame->taken, count);
}

static void close_las(io_frame *frame)
{
    las *las = frame->state;
#ifdef VIA_WITH_LASZIP
    io_laz_close(las->laz);
#endif
    io_records_destroy(&las->layout);
}

const io_format io_las_format = {.name = "las",
                                 .recognise = recognise,
                                 .state_size = sizeof(las),
                                 .open = open_las,
                                 .read = read_las,
                                 .close = close_las};
