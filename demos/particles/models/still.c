#include "demos/particles/models/still.h"

#include "demos/app/memory_budget.h"

#define CAMERA_PITCH 0.6F
#define CAMERA_YAW 0.35F
#define TIGHTNESS 0.9F    /* a box's corners are seldom filled */
#define COVERED_SHARE 0.5 /* of the square on the picture's height */
#define LARGEST_RADIUS 4
#define COLOUR_RUN 65536

/* The points are recoloured in place, so their own colours are kept apart. */
static via_status keep_colours(const cloud *cloud, model *model)
{
    static uint32_t run[COLOUR_RUN];
    uint32_t *colours = NULL;
    VIA_TRY(via_memory_create(model->bridge, cloud->count * sizeof *colours, (void **)&colours));
    for (size_t first = 0; first < cloud->count; first += COLOUR_RUN) {
        size_t count = VIA_MIN(cloud->count - first, COLOUR_RUN);
        for (size_t i = 0; i < count; i++)
            run[i] = cloud->points[first + i].colour;
        VIA_TRY(via_memory_write(model->bridge, colours + first, run, count * sizeof *run,
                                 model->stream));
    }
    model->paint.colours = colours;
    return VIA_OK;
}

static via_status upload(const cloud *cloud, model *model)
{
    via_bridge *bridge = model->bridge;
    via_resource *buffer = &model->points.buffer;
    size_t size = cloud->count * sizeof(via_point);
    VIA_TRY(via_stream_create(bridge, &model->stream));
    VIA_TRY(via_buffer_create(
        bridge,
        &VIA_DESC(via_buffer_desc, .size = size, .usage = VIA_USAGE_VERTEX, .label = "points"),
        buffer));

    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){*buffer, VIA_DISCARD}, 1, model->stream, &mapped));
    via_status status =
        via_memory_write(bridge, mapped.pointer, cloud->points, size, model->stream);
    VIA_TRY(via_first_failure(status, via_unmap(bridge, buffer, 1, model->stream)));
    return model->has_own_colours ? keep_colours(cloud, model) : VIA_OK;
}

static void frame_shape(const cloud *cloud, model *model)
{
    cloud_shape shape = cloud_measure(cloud);
    for (size_t axis = 0; axis < 3; axis++) {
        model->centre[axis] = (shape.low[axis] + shape.high[axis]) / 2;
        model->half_extents[axis] = (shape.high[axis] - shape.low[axis]) / 2;
        model->radius = hypotf(model->radius, TIGHTNESS * model->half_extents[axis]);
    }
    model->radius = model->radius > 0 ? model->radius : 1;

    float flat = shape.low[2] < shape.high[2] ? 0 : model->radius;
    model->paint.low = shape.low[2] - flat;
    model->paint.high = shape.high[2] + flat;
    model->low = cloud->origin[2] + cloud->unit * model->paint.low;
    model->high = cloud->origin[2] + cloud->unit * model->paint.high;
}

via_status still_create(via_bridge *bridge, const cloud *cloud, uint32_t pixels, model *created)
{
    bool coloured = cloud->colour_scale != 0;
    double side = pixels * sqrt(COVERED_SHARE / (double)cloud->count);
    *created = (model){
        .bridge = bridge,
        .count = cloud->count,
        .points = VIA_DESC(via_points_desc, .count = cloud->count, .blend = VIA_BLEND_RELIEF),
        .paint = {.count = cloud->count, .mapped_count = cloud->count},
        .looks = {coloured ? COLOURS_OWN : COLOURS_VIRIDIS,
                  (uint32_t)fmin(ceil(side / 2 - 0.2), LARGEST_RADIUS), 1},
        .has_own_colours = coloured,
        .quantity = "height",
        .yaw = CAMERA_YAW,
        .pitch = CAMERA_PITCH,
    };
    frame_shape(cloud, created);
    VIA_TRY(memory_budget_check(bridge, cloud->count, "points",
                                sizeof(via_point) + sizeof(uint32_t), sizeof(via_point)));
    return upload(cloud, created);
}
