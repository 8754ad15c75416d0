#include "view/scene/camera.h"

#include "base/common.h"

#define HALF_TURN 3.14159265F
#define ZOOM_PER_NOTCH 0.87F
#define CLOSEST 1e-12F
#define FURTHEST 1e15F
#define NEAREST_SHARE 1e-3F  /* of the distance to the target */
#define BRIGHTEST_SHARE 0.3F /* likewise */
#define DEFAULT_SPHERE_SHARE 0.01F
#define DEFAULT_LIT_SHARE 0.15F /* of the square that fills the view's height */

typedef struct axes {
    float right[3];
    float up[3];
    float forward[3];
} axes;

via_camera via_camera_default(void)
{
    return (via_camera){.distance = 4, .pitch = 0.5F, .field_of_view = 0.7F};
}

static axes axes_of(const via_camera *camera)
{
    float sin_yaw = sinf(camera->yaw);
    float cos_yaw = cosf(camera->yaw);
    float sin_pitch = sinf(camera->pitch);
    float cos_pitch = cosf(camera->pitch);
    return (axes){
        .right = {cos_yaw, sin_yaw, 0},
        .up = {-sin_yaw * sin_pitch, cos_yaw * sin_pitch, cos_pitch},
        .forward = {-sin_yaw * cos_pitch, cos_yaw * cos_pitch, -sin_pitch},
    };
}

/* How much of the world the view's height spans at the target. */
static float visible_height(const via_camera *camera)
{
    return 2 * camera->distance * tanf(camera->field_of_view / 2);
}

void via_camera_orbit(via_camera *camera, float right, float down)
{
    camera->yaw = remainderf(camera->yaw - right * HALF_TURN, 2 * HALF_TURN);
    camera->pitch = fmaxf(-HALF_TURN / 2, fminf(camera->pitch + down * HALF_TURN, HALF_TURN / 2));
}

void via_camera_pan(via_camera *camera, float right, float down)
{
    axes view = axes_of(camera);
    for (int axis = 0; axis < 3; axis++)
        camera->target[axis] +=
            visible_height(camera) * (down * view.up[axis] - right * view.right[axis]);
}

void via_camera_zoom(via_camera *camera, float notches)
{
    float distance = camera->distance * powf(ZOOM_PER_NOTCH, notches);
    camera->distance = fmaxf(CLOSEST, fminf(distance, FURTHEST));
}

static via_status check_camera(const via_camera *camera)
{
    float sum = camera->target[0] + camera->target[1] + camera->target[2] + camera->distance +
                camera->yaw + camera->pitch;
    if (!isfinite(sum) || !(camera->distance > 0) || !(camera->field_of_view > 0) ||
        !(camera->field_of_view < HALF_TURN))
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "the camera needs finite values, a positive distance and a field of view "
                        "between 0 and pi");
    return VIA_OK;
}

static void fill_rows(const via_camera *camera, float focal_length, via_point_style *style)
{
    axes view = axes_of(camera);
    for (int axis = 0; axis < 3; axis++) {
        float forward = view.forward[axis];
        style->to_x[axis] = focal_length * view.right[axis] + (float)style->width / 2 * forward;
        style->to_y[axis] = -focal_length * view.up[axis] + (float)style->height / 2 * forward;
        style->to_depth[axis] = forward;

        float eye = camera->target[axis] - camera->distance * forward;
        style->to_x[3] -= style->to_x[axis] * eye;
        style->to_y[3] -= style->to_y[axis] * eye;
        style->to_depth[3] -= forward * eye;
    }
}

via_status via_camera_style(const via_camera *camera, const via_points_desc *points, uint32_t width,
                            uint32_t height, via_point_style *style)
{
    VIA_TRY(check_camera(camera));
    float span = visible_height(camera);
    float focal_length = (float)height * camera->distance / span;
    float side = (float)(2 * points->radius + 1);
    float luminosity = points->luminosity > 0
                           ? points->luminosity
                           : DEFAULT_LIT_SHARE * span * span / (float)VIA_MAX(points->count, 1);

    *style = (via_point_style){
        .width = (int32_t)width,
        .height = (int32_t)height,
        .nearest = NEAREST_SHARE * camera->distance,
        .light = luminosity * focal_length * focal_length / (side * side),
        .brightest_depth = BRIGHTEST_SHARE * camera->distance,
        .radius = (int32_t)points->radius,
        .blend = points->blend != VIA_BLEND_DEFAULT ? points->blend : VIA_BLEND_GLOW,
        .focal_length = focal_length,
        .sphere_radius =
            points->sphere_radius > 0 ? points->sphere_radius : DEFAULT_SPHERE_SHARE * span,
    };
    fill_rows(camera, focal_length, style);
    return VIA_OK;
}
