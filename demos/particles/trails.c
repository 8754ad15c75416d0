#include "demos/particles/trails.h"

#include "base/common.h"

#define LENGTH 96 /* rows */
#define RADIUS 0.5F

static const uint32_t fading[] = {VIA_COLOUR(5, 8, 16, 255), VIA_COLOUR(24, 62, 110, 255),
                                  VIA_COLOUR(110, 180, 235, 255)};

static const uint32_t fading_on_light[] = {
    VIA_COLOUR(240, 244, 250, 255), VIA_COLOUR(160, 192, 228, 255), VIA_COLOUR(40, 105, 190, 255)};

static size_t row_size(const trails *trails)
{
    return 3 * sizeof(float) * trails->count;
}

static float *row_at(const trails *trails, uint64_t row)
{
    return trails->places + 3 * trails->count * row;
}

via_status trails_create(via_view *view, uint64_t count, trails *created)
{
    *created = (trails){.view = view, .count = count};
    if (count == 0)
        return VIA_OK;

    void *memory = NULL;
    float freshness[LENGTH];
    via_bridge *bridge = via_view_get_bridge(view);
    VIA_TRY(via_memory_create(bridge, row_size(created) * 2 * LENGTH + sizeof freshness, &memory));
    created->places = memory;
    created->freshness = row_at(created, UINT64_C(2) * LENGTH);

    for (int row = 0; row < LENGTH; row++)
        freshness[row] = (float)row / (LENGTH - 1);
    return via_memory_write(bridge, created->freshness, freshness, sizeof freshness, NULL);
}

/* The bodies are evenly spaced in the buffer. */
static via_status add_row(const trails *trails, const via_points_desc *points, via_stream stream)
{
    via_bridge *bridge = via_view_get_bridge(trails->view);
    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){points->buffer, VIA_READ}, 1, stream, &mapped));

    const int64_t strides[] = {(int64_t)(points->count / trails->count * sizeof(via_point)),
                               sizeof(float)};
    via_array_desc bodies =
        VIA_DESC(via_array_desc, .memory = mapped.pointer, .shape = (uint64_t[]){trails->count, 3},
                 .strides = strides, .dimensions = 2, .type = VIA_SCALAR_F32);
    via_status status = VIA_OK;
    for (uint64_t copy = 0; copy < 2 && status == VIA_OK; copy++)
        status = via_array_pack(bridge, &bodies, VIA_SCALAR_F32,
                                row_at(trails, copy * LENGTH + trails->rows % LENGTH),
                                row_size(trails), stream);
    return VIA_FIRST_FAILURE(status, via_unmap(bridge, &points->buffer, 1, stream));
}

static via_status set_item(const trails *trails)
{
    uint64_t length = VIA_MIN(trails->rows, LENGTH);
    const uint64_t shape[] = {length, trails->count, 3};
    via_array_desc positions =
        VIA_DESC(via_array_desc, .memory = row_at(trails, (trails->rows - length) % LENGTH),
                 .shape = shape, .dimensions = 3, .type = VIA_SCALAR_F32);
    via_array_desc values =
        VIA_DESC(via_array_desc, .memory = trails->freshness + (LENGTH - length), .shape = shape,
                 .strides = (int64_t[]){sizeof(float), 0}, .dimensions = 2, .type = VIA_SCALAR_F32);
    return via_view_set_item(trails->view,
                             &VIA_DESC(via_item_desc, .name = "trails", .kind = VIA_ITEM_POLYLINES,
                                       .flags = VIA_ITEM_UNLIT, .positions.array = &positions,
                                       .values.array = &values, .radius = RADIUS, .high = 1,
                                       .palette = trails->on_light ? fading_on_light : fading,
                                       .palette_size = VIA_COUNT(fading)));
}

via_status trails_follow(trails *trails, const via_points_desc *points, uint64_t steps,
                         via_stream stream)
{
    if (trails->count == 0 || steps == trails->steps)
        return VIA_OK;

    /* The first snapshot after a reset may still be from before it. */
    bool was_reset = steps < trails->steps;
    if (!was_reset)
        VIA_TRY(add_row(trails, points, stream));
    trails->rows = was_reset ? 0 : trails->rows + 1;
    trails->steps = steps;
    return set_item(trails);
}
