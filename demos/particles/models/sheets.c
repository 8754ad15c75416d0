#include "demos/particles/models/sheets.h"

#include "base/common.h"
#include "demos/app/memory_budget.h"
#include "kernels/common/dispatch.h"

#define COUNT_PER_MULTIPROCESSOR (UINT64_C(1) << 20)
#define COUNT_PER_THREAD (UINT64_C(1) << 18)
#define MOST_PARTICLES (UINT64_C(1) << 40)
#define BYTES_PER_PARTICLE (3 * sizeof(float))
#define TOTAL_LIGHT 11 /* the area that all the particles light to half of white */

static via_status reset(model *base)
{
    via_flow_job *job = &((sheets *)base)->job;
    job->step = 0;
    job->action = VIA_FLOW_START;
    return VIA_DISPATCH(via_flow, base->bridge, job, base->stream);
}

static via_status fit_picture(sheets *sheets, size_t pixels)
{
    via_bridge *bridge = sheets->base.bridge;
    if (pixels <= sheets->capacity)
        return VIA_OK;

    VIA_TRY(via_memory_destroy(bridge, sheets->job.sums, sheets->base.stream));
    VIA_TRY(via_resource_destroy(bridge, sheets->light));
    VIA_TRY(
        via_memory_create(bridge, pixels * sizeof *sheets->job.sums, (void **)&sheets->job.sums));
    sheets->capacity = pixels;
    return via_buffer_create(bridge,
                             &VIA_DESC(via_buffer_desc, .size = pixels * sizeof(via_vector),
                                       .label = "the flow's light"),
                             &sheets->light);
}

static via_status draw(model *base, via_view *view, const looks *looks, bool steps,
                       via_light_desc *light)
{
    sheets *sheets = (struct sheets *)base;
    via_flow_job *job = &sheets->job;
    VIA_TRY(via_view_get_projection(view, &job->projection));
    VIA_TRY(fit_picture(sheets, (size_t)job->projection.width * job->projection.height));

    double magnified = job->projection.focal_length / via_view_get_camera(view)->distance;
    job->brightness = (float)(looks->exposure * TOTAL_LIGHT * magnified * magnified /
                              VIA_FLOW_WEIGHT / (double)base->count);
    sheets->map = (via_colour_map)(looks->colours - COLOURS_VIRIDIS);
    job->ramp = via_ramp_of(sheets->map);
    job->action = steps ? VIA_FLOW_STEP : VIA_FLOW_DRAW;
    job->step += steps;
    *light = VIA_DESC(via_light_desc, .buffer = sheets->light, .width = job->projection.width,
                      .height = job->projection.height,
                      .colour_map = job->leaves_colours ? &sheets->map : NULL);

    via_mapping mapped;
    VIA_TRY(
        via_map(base->bridge, &(via_access){sheets->light, VIA_DISCARD}, 1, base->stream, &mapped));
    job->light = mapped.pointer;
    via_status status = VIA_DISPATCH(via_flow, base->bridge, job, base->stream);
    return VIA_FIRST_FAILURE(status, via_unmap(base->bridge, &sheets->light, 1, base->stream));
}

via_status sheets_create(via_bridge *bridge, via_group *group, uint64_t count, uint64_t seed,
                         sheets *created)
{
    const via_bridge_info *info = via_bridge_get_info(bridge);
    if (count == 0) {
        count = info->compute_units * ((info->capabilities & VIA_CAPABILITY_HOST_KERNELS)
                                           ? COUNT_PER_THREAD
                                           : COUNT_PER_MULTIPROCESSOR);
        VIA_TRY(via_group_reduce(group, VIA_SUM_OF_INTEGERS, &count, 1));
    }
    VIA_TRY(memory_budget_check(bridge, ranks_part_of(group, count).count, "particles",
                                BYTES_PER_PARTICLE, 0));
    if (count > MOST_PARTICLES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "the flow holds at most 2^40 particles");

    uint64_t patches = via_flow_patches(count);
    ranks_part part = ranks_part_of(group, patches);
    uint64_t before = VIA_MIN(part.first * VIA_PATCH, count);
    uint64_t sheet_patches = (patches + VIA_FLOW_SHEETS - 1) / VIA_FLOW_SHEETS;
    *created = (sheets){
        .base = {.bridge = bridge,
                 .group = group,
                 .count = count,
                 .steps_per_frame = 1,
                 .looks = {COLOURS_TEMPERATURE, 0, 1},
                 .quantity = "speed",
                 .high = VIA_FLOW_FASTEST,
                 .centre = {0, 0, 0.7F},
                 .radius = 1.55F,
                 .pitch = 0.35F,
                 .draw = draw,
                 .reset = reset},
        .job = {.count = VIA_MIN(part.count * VIA_PATCH, count - before),
                .first_patch = part.first,
                .leaves_colours = group != NULL,
                .sheet_patches = sheet_patches,
                .sheet_side = (uint32_t)ceil(sqrt((double)sheet_patches)),
                .seed = (uint32_t)(seed ^ seed >> 32) * VIA_FLOW_SHEETS},
    };

    size_t tiles = (VIA_MAX(part.count, 1) + VIA_FLOW_TILE - 1) / VIA_FLOW_TILE;
    VIA_TRY(via_stream_create(bridge, &created->base.stream));
    VIA_TRY(via_memory_create(bridge, tiles * VIA_FLOW_TILE * VIA_FLOW_VECTORS * sizeof(via_vector),
                              (void **)&created->job.state));
    return reset(&created->base);
}
