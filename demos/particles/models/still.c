#include "demos/particles/models/still.h"

#include "base/common.h"
#include "base/hash.h"
#include "demos/app/memory_budget.h"
#include "demos/particles/palette.h"

#define CAMERA_PITCH 0.6F
#define CAMERA_YAW 0.35F
#define TIGHTNESS 0.9F /* a box's corners are seldom filled */
#define THIN_MARGIN 1.05F
#define COLOUR_RUN 65536

/* The points are recoloured in place, so their own colours are kept apart. */
static via_status keep_colours(const still *still, const via_point *points, size_t total)
{
    static uint32_t run[COLOUR_RUN];
    for (size_t first = 0; first < total; first += COLOUR_RUN) {
        size_t count = VIA_MIN(total - first, COLOUR_RUN);
        for (size_t i = 0; i < count; i++)
            run[i] = points[first + i].colour;
        VIA_TRY(via_memory_write(still->base.bridge, still->colours + first, run,
                                 count * sizeof *run, still->base.stream));
    }
    return VIA_OK;
}

/* After the first time it leaves room to spare, for a series whose frames keep growing. */
static via_status reserve(still *still, size_t count)
{
    if (count <= still->capacity)
        return VIA_OK;

    model *model = &still->base;
    via_bridge *bridge = model->bridge;
    count += still->capacity / 4;
    VIA_TRY(memory_budget_check(bridge, count, "points", sizeof(via_point) + sizeof(uint32_t),
                                sizeof(via_point)));
    VIA_TRY(via_resource_destroy(bridge, model->points.buffer));
    VIA_TRY(via_memory_destroy(bridge, still->colours, model->stream));

    VIA_TRY(via_buffer_create(bridge,
                              &VIA_DESC(via_buffer_desc, .size = count * sizeof(via_point),
                                        .usage = VIA_USAGE_VERTEX, .label = "points"),
                              &model->points.buffer));
    if (model->has_own_colours)
        VIA_TRY(via_memory_create(bridge, count * sizeof(uint32_t), (void **)&still->colours));
    model->paint.colours = still->colours;
    still->capacity = count;
    return VIA_OK;
}

via_status still_show(still *still, const cloud *cloud)
{
    bool same = true;
    const cloud_shape *shape = &cloud->shape;
    double summary[] = {(double)cloud->count,
                        (uint32_t)via_hash_bytes(&shape->low, sizeof shape->low),
                        (uint32_t)via_hash_bytes(&shape->high, sizeof shape->high)};
    VIA_TRY(via_group_compare(still->base.group, summary, sizeof summary, &same));
    if (!same)
        return VIA_FAIL(VIA_ERROR_FILE,
                        "the ranks have read different points; give all the same file");

    /* An empty frame is one point that is not drawn, since no kernel is launched on nothing. */
    static const via_point hidden = {NAN, NAN, NAN, 0};
    ranks_part part = ranks_part_of(still->base.group, cloud->count);
    const via_point *points = part.count != 0 ? cloud->points + part.first : &hidden;
    size_t count = VIA_MAX(part.count, 1);
    VIA_TRY(reserve(still, count));

    model *model = &still->base;
    model->count = cloud->count;
    model->points.count = model->paint.count = model->paint.mapped_count = count;

    via_bridge *bridge = model->bridge;
    via_resource buffer = model->points.buffer;
    via_mapping mapped;
    VIA_TRY(via_map(bridge, &(via_access){buffer, VIA_DISCARD}, 1, model->stream, &mapped));
    via_status status =
        via_memory_write(bridge, mapped.pointer, points, count * sizeof *points, model->stream);
    VIA_TRY(VIA_FIRST_FAILURE(status, via_unmap(bridge, &buffer, 1, model->stream)));
    return still->colours ? keep_colours(still, points, part.count) : VIA_OK;
}

static void frame_shape(const cloud *cloud, model *model)
{
    const double *low = cloud->shape.low.at;
    const double *high = cloud->shape.high.at;
    for (size_t axis = 0; axis < 3; axis++) {
        model->centre[axis] = (float)(low[axis] + high[axis]) / 2;
        model->half_extents[axis] = (float)(high[axis] - low[axis]) / 2;
        model->radius = hypotf(model->radius, TIGHTNESS * model->half_extents[axis]);
    }

    /* A thin shape does reach its box's ends, and they are short of the strays. */
    for (size_t axis = 0; axis < 3; axis++)
        model->radius = fmaxf(model->radius, THIN_MARGIN * model->half_extents[axis]);
    model->radius = model->radius > 0 ? model->radius : 1;

    memcpy(model->origin, cloud->basis.origin.at, sizeof model->origin);
    model->unit = cloud->basis.unit;

    float flat = low[2] < high[2] ? 0 : model->radius;
    model->paint.low = (float)low[2] - flat;
    model->paint.high = (float)high[2] + flat;
    model->low = cloud->basis.origin.at[2] + cloud->basis.unit * model->paint.low;
    model->high = cloud->basis.origin.at[2] + cloud->basis.unit * model->paint.high;
}

via_status still_create(via_bridge *bridge, via_group *group, const cloud *cloud, uint32_t pixels,
                        still *created)
{
    bool stellar = cloud->basis.stellar;
    bool coloured = cloud->colour_scale != 0 || stellar;
    model *model = &created->base;
    *created = (still){.base = {
                           .bridge = bridge,
                           .group = group,
                           .points = VIA_DESC(via_points_desc, .blend = VIA_BLEND_RELIEF),
                           .looks = {coloured ? COLOURS_OWN : COLOURS_VIRIDIS,
                                     stellar ? 0 : model_solid_radius(cloud->count, pixels), 1},
                           .has_own_colours = coloured,
                           .quantity = "height",
                           .yaw = CAMERA_YAW,
                           .pitch = CAMERA_PITCH,
                       }};
    frame_shape(cloud, model);
    if (stellar) {
        model->points.blend = VIA_BLEND_GLOW;
        model->points.luminosity = palette_luminosity(model->radius, cloud->shape.visible);
    }
    VIA_TRY(via_stream_create(bridge, &model->stream));
    return still_show(created, cloud);
}
