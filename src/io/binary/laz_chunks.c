#include "io/binary/laz_chunks.h"

#include "io/binary/container.h"
#include "io/binary/field.h"
#include "os/file.h"

#include <inttypes.h>
#include <stdlib.h>

#define WORD sizeof(uint32_t)
#define TABLE_HEADER_SIZE (2 * WORD)
#define LEAST_RUN 16384 /* points that are worth a thread */
#define MOST_EXTRA_BYTES 1024
#define MOST_ITEMS 5
#define BASIC_LAYERS 9
#define WAVEFORM_SIZE 29
#define DAMAGED "is damaged LAZ: "

/* Bytes of LASzip's record, and of each item in it. */
enum {
    COMPRESSOR = 0,
    CHUNK_SIZE = 12,
    ITEM_COUNT = 32,
    ITEMS = 34,
    ITEM_SIZE = 2,
    ITEM_END = 6,
};

enum {
    POINTWISE = 1,
    POINTWISE_CHUNKED = 2,
    LAYERED_CHUNKED = 3,
};

typedef enum item_type {
    BYTE = 0,
    POINT10 = 6,
    GPSTIME11 = 7,
    RGB12 = 8,
    WAVEPACKET13 = 9,
    POINT14 = 10,
    RGB14 = 11,
    RGBNIR14 = 12,
    WAVEPACKET14 = 13,
    BYTE14 = 14,
} item_type;

typedef struct item {
    item_type type;
    size_t size; /* 0 if the points lack it */
    size_t layers;
} item;

static void list_items(const las_header *header, item items[MOST_ITEMS])
{
    las_point_format format = header->format;
    size_t extra = header->record_size - format.size;
    size_t colour = format.colour ? 3 * sizeof(uint16_t) : 0;
    size_t waveform = format.waveform ? WAVEFORM_SIZE : 0;
    const item legacy[MOST_ITEMS] = {{POINT10, 20, 0},
                                     {GPSTIME11, format.time ? sizeof(double) : 0, 0},
                                     {RGB12, colour, 0},
                                     {WAVEPACKET13, waveform, 0},
                                     {BYTE, extra, 0}};
    const item extended[MOST_ITEMS] = {{POINT14, 30, BASIC_LAYERS},
                                       {RGB14, format.infrared ? 0 : colour, 1},
                                       {RGBNIR14, format.infrared ? 4 * sizeof(uint16_t) : 0, 2},
                                       {WAVEPACKET14, waveform, 1},
                                       {BYTE14, extra, extra}};
    memcpy(items, header->format_number < LAS_FIRST_EXTENDED_FORMAT ? legacy : extended,
           sizeof legacy);
}

/* `layers` is how many streams a chunk has, or 0 if the points are compressed one by one. */
static via_status check_items(const source *source, const las_header *header, size_t *layers)
{
    const las_vlr *record = &header->laszip;
    if (record->size < ITEMS)
        return SOURCE_FAIL(source, DAMAGED "its header has no record from LASzip");
    if (header->record_size - header->format.size > MOST_EXTRA_BYTES)
        return SOURCE_FAIL(source, "is LAZ with more than %d extra bytes in a point, the limit",
                           MOST_EXTRA_BYTES);

    item items[MOST_ITEMS];
    list_items(header, items);
    size_t at = ITEMS;
    bool agrees = true;
    for (const item *next = items; next < items + MOST_ITEMS; next++) {
        if (next->size == 0)
            continue;
        agrees &= little_endian(record->data + at, 2) == next->type &&
                  little_endian(record->data + at + ITEM_SIZE, 2) == next->size;
        *layers += next->layers;
        at += ITEM_END;
    }

    uint64_t compressor = little_endian(record->data + COMPRESSOR, 2);
    agrees &= *layers != 0 ? compressor == LAYERED_CHUNKED
                           : compressor == POINTWISE || compressor == POINTWISE_CHUNKED;
    if (!agrees || at > record->size ||
        little_endian(record->data + ITEM_COUNT, 2) != (at - ITEMS) / ITEM_END)
        return SOURCE_FAIL(source, DAMAGED "LASzip's record does not fit point format %u",
                           header->format_number);
    return VIA_OK;
}

static via_status read_at(const source *source, uint64_t offset, unsigned char *data, size_t size)
{
    if (offset > (uint64_t)source->size ||
        !via_file_seek(source->stream, source->stream_start + (int64_t)offset, SEEK_SET) ||
        fread(data, 1, size, source->stream) != size)
        return SOURCE_FAIL(source,
                           "is truncated LAZ: it has %" PRId64 " bytes, and needs some at %" PRIu64,
                           source->size, offset);
    return VIA_OK;
}

/* A writer that cannot seek puts the table's offset at the end of the file. */
static via_status find_table(const source *source, const las_header *header, laz_chunks *chunks,
                             uint64_t *count)
{
    unsigned char data[LAZ_POINTER_SIZE];
    VIA_TRY(read_at(source, header->start, data, sizeof data));
    if (little_endian(data, sizeof data) == UINT64_MAX)
        VIA_TRY(read_at(source, (uint64_t)source->size - sizeof data, data, sizeof data));
    chunks->table = little_endian(data, sizeof data);
    if (chunks->table < header->start + LAZ_POINTER_SIZE)
        return SOURCE_FAIL(source,
                           "is truncated LAZ: it has no chunk table, so its writer was stopped");

    VIA_TRY(read_at(source, chunks->table, data, TABLE_HEADER_SIZE));
    *count = little_endian(data + WORD, WORD);
    if (little_endian(data, WORD) != 0 ||
        *count > (chunks->table - header->start) / header->record_size + 1)
        return SOURCE_FAIL(source, DAMAGED "byte %" PRIu64 " does not start a chunk table",
                           chunks->table);
    return VIA_OK;
}

/* A layered chunk has a plain record, its count of points, the size of each layer, and the layers.
 */
static via_status walk_layered(const source *source, const las_header *header, size_t layers,
                               uint64_t count, laz_chunks *chunks)
{
    chunks->starts = calloc((size_t)count + 1, sizeof *chunks->starts);
    if (!chunks->starts)
        return VIA_NO_MEMORY("the chunks of a LAZ file");
    chunks->start_count = 1;

    uint64_t offset = header->start + LAZ_POINTER_SIZE;
    for (uint64_t chunk = 0; chunk < count && offset < chunks->table; chunk++) {
        unsigned char sizes[(BASIC_LAYERS + 4 + MOST_EXTRA_BYTES) * WORD];
        uint64_t start = offset;
        VIA_TRY(read_at(source, offset + header->record_size, sizes, (layers + 1) * WORD));
        offset += header->record_size + (layers + 1) * WORD;
        for (size_t i = 1; i <= layers; i++)
            offset += little_endian(sizes + i * WORD, WORD);

        uint64_t points = little_endian(sizes, WORD);
        bool is_last = chunk + 1 == count || offset == chunks->table;
        if (offset > chunks->table || points == 0 ||
            (chunks->size != 0 && (is_last ? points > chunks->size : points != chunks->size)))
            return SOURCE_FAIL(source, DAMAGED "the chunk at byte %" PRIu64 " has impossible sizes",
                               start);
        chunks->most += points;
        if (chunks->most - chunks->starts[chunks->start_count - 1] >= LEAST_RUN)
            chunks->starts[chunks->start_count++] = chunks->most;
    }
    return VIA_OK;
}

/* Only layered chunks say how many points they hold. Of the others, all but the last are full. */
static via_status settle_count(io_frame *frame, uint64_t count, bool layered, laz_chunks *chunks)
{
    if (!layered)
        chunks->most = chunks->size != 0 ? count * chunks->size : frame->count;
    if (frame->count > chunks->most)
        return SOURCE_FAIL(frame->source,
                           "is truncated: its header claims %" PRIu64
                           " points, and its chunks have room for %" PRIu64,
                           frame->count, chunks->most);

    if (layered)
        frame->count = chunks->most;
    else if (count != 0 && chunks->size != 0)
        frame->count = VIA_MAX(frame->count, (count - 1) * chunks->size + 1);
    return VIA_OK;
}

via_status io_laz_read_chunks(io_frame *frame, const las_header *header, laz_chunks *chunks)
{
    const source *source = frame->source;
    size_t layers = 0;
    uint64_t count = 0;
    VIA_TRY(check_items(source, header, &layers));
    if (little_endian(header->laszip.data + COMPRESSOR, 2) != POINTWISE) {
        uint64_t size = little_endian(header->laszip.data + CHUNK_SIZE, WORD);
        if (size == 0)
            return SOURCE_FAIL(source, DAMAGED "its chunks have a size of 0");
        chunks->size = size != UINT32_MAX ? size : 0;
        VIA_TRY(find_table(source, header, chunks, &count));
    }

    if (layers != 0)
        VIA_TRY(walk_layered(source, header, layers, count, chunks));
    VIA_TRY(settle_count(frame, count, layers != 0, chunks));
    return io_container_check_growth(source, (double)frame->count * (double)header->record_size,
                                     (uint64_t)source->size);
}

uint64_t io_laz_run_end(const laz_chunks *chunks, uint64_t first, size_t run)
{
    if (chunks->size != 0)
        return first + (LEAST_RUN + chunks->size - 1) / chunks->size * chunks->size;
    return run + 1 < chunks->start_count ? chunks->starts[run + 1] : chunks->most;
}
