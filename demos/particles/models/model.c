#include "demos/particles/models/model.h"

#define FRAME_MARGIN 1.05F
#define COVERED_SHARE 0.5 /* of the square on the picture's height */
#define LARGEST_SOLID_RADIUS 4

uint32_t model_solid_radius(uint64_t count, uint32_t pixels)
{
    double side = pixels * sqrt(COVERED_SHARE / (double)count);
    return (uint32_t)fmin(ceil(side / 2 - 0.2), LARGEST_SOLID_RADIUS);
}

/* How far off the camera must be to see a corner of the box. */
static float distance_for_corner(const model *model, float wide, float high, unsigned corner)
{
    float x = corner & 1 ? model->half_extents[0] : -model->half_extents[0];
    float y = corner & 2 ? model->half_extents[1] : -model->half_extents[1];
    float z = corner & 4 ? model->half_extents[2] : -model->half_extents[2];
    float right = x * cosf(model->yaw) + y * sinf(model->yaw);
    float away = y * cosf(model->yaw) - x * sinf(model->yaw);
    float up = away * sinf(model->pitch) + z * cosf(model->pitch);
    float ahead = away * cosf(model->pitch) - z * sinf(model->pitch);
    return fmaxf(fabsf(right) / wide, fabsf(up) / high) - ahead;
}

void model_frame(const model *model, via_view *view)
{
    const via_view_info *info = via_view_get_info(view);
    via_camera *camera = via_view_get_camera(view);
    float aspect = (float)info->width / (float)info->height;
    float high = tanf(camera->field_of_view / 2);
    float for_sphere = model->radius / (fminf(aspect, 1) * sinf(camera->field_of_view / 2));
    float for_box = 0;
    for (unsigned corner = 0; corner < 8; corner++)
        for_box = fmaxf(for_box, distance_for_corner(model, aspect * high, high, corner));

    memcpy(camera->target, model->centre, sizeof camera->target);
    camera->yaw = model->yaw;
    camera->pitch = model->pitch;
    camera->distance = FRAME_MARGIN * (for_box > 0 ? fminf(for_box, for_sphere) : for_sphere);
}
