/* A scene's triangles and segments beside Vulkan's pipeline. Both draw the same shared buffers,
 * unlit, and their pictures must agree. */
#include "base/random.h"
#include "bench/cases/views.h"
#include "bench/references/pipeline.h"
#include "kernels/common/dispatch.h"
#include "kernels/testing/ripple.h"

#include <viaduct/scene.h>

#include <stdlib.h>

#define LAYERS 4
#define TIME_STEP 0.05F
#define TRAIL 64            /* segments in a trajectory */
#define SEGMENT_PIXELS 2.0  /* long */
#define COLOUR_TOLERANCE 12 /* of 255: the pipeline's primitives have one colour each */

/* Each layer is a grid of this many squares over the whole picture, or as many trajectories. */
typedef struct shape {
    uint32_t corners;
    uint32_t columns;
    uint32_t rows;
    bool moves;
    double most_different; /* of the pixels */
} shape;

typedef struct scene {
    shape shape;
    via_view *view;
    via_bridge *bridge;
    via_stream stream;
    uint32_t vertex_count;
    uint32_t primitives;
    via_resource vertices;
    via_resource indices;
    via_ripple_job ripple;
    pipeline pipeline;
} scene;

/* `across` and `up` span the picture from -1 to 1, for a camera at pitch 0. The layers cut through
 * each other, and the colour tells the depth. */
static via_point place(const via_camera *camera, double across, double up, uint32_t layer)
{
    double behind = 0.5 + 0.5 * sin(3 * across + 2 * up + 1.6 * layer);
    double depth = camera->distance * (0.8 + 0.4 * behind);
    double half_height = 1.02 * depth * tan(camera->field_of_view / 2.0);
    return (via_point){(float)(across * half_height * BENCH_WIDTH / BENCH_HEIGHT),
                       (float)(depth - camera->distance), (float)(up * half_height),
                       VIA_COLOUR(255 * behind, 64 * layer, 255, 255)};
}

static void make_grids(const scene *scene, via_point *points, uint32_t *indices)
{
    const via_camera *camera = via_view_get_camera(scene->view);
    uint32_t columns = scene->shape.columns;
    uint32_t rows = scene->shape.rows;
    for (uint32_t i = 0; i < scene->vertex_count; i++) {
        uint32_t column = i % (columns + 1);
        uint32_t row = i / (columns + 1) % (rows + 1);
        uint32_t layer = i / (columns + 1) / (rows + 1);
        points[i] = place(camera, 2.0 * column / columns - 1, 2.0 * row / rows - 1, layer);
        points[i].colour &= scene->shape.moves ? ~0U : VIA_COLOUR(0, 255, 255, 255);
        if (column == columns || row == rows)
            continue;

        const uint32_t square[] = {i,     i + 1,           i + columns + 1,
                                   i + 1, i + columns + 2, i + columns + 1};
        memcpy(indices, square, sizeof square);
        indices += VIA_COUNT(square);
    }
}

/* Arcs from random places. The vertices are in the order of (T, N, 3). */
static void make_trajectories(const scene *scene, via_point *points, uint32_t *indices)
{
    const via_camera *camera = via_view_get_camera(scene->view);
    uint32_t count = scene->primitives / TRAIL;
    uint64_t random = 1;
    for (uint32_t line = 0; line < count; line++) {
        double across = 2 * via_random_unit(&random) - 1;
        double up = 2 * via_random_unit(&random) - 1;
        double heading = 2 * M_PI * via_random_unit(&random);
        for (uint32_t step = 0; step <= TRAIL; step++) {
            points[step * count + line] = place(camera, across, up, line % LAYERS);
            across += 2 * SEGMENT_PIXELS / BENCH_WIDTH * cos(heading + 0.05 * step);
            up += 2 * SEGMENT_PIXELS / BENCH_HEIGHT * sin(heading + 0.05 * step);
        }
    }
    for (uint32_t i = 0; i < scene->primitives; i++) {
        *indices++ = i;
        *indices++ = i + count;
    }
}

static via_status fill_buffers(scene *scene, via_point *points, uint32_t *indices)
{
    size_t size = scene->vertex_count * sizeof *points;
    void *resting = NULL;
    (scene->shape.corners == 3 ? make_grids : make_trajectories)(scene, points, indices);
    VIA_TRY(bench_upload(scene->view, points, size, scene->stream, &scene->vertices));
    VIA_TRY(bench_upload(scene->view, indices,
                         sizeof *indices * scene->shape.corners * scene->primitives, scene->stream,
                         &scene->indices));
    VIA_TRY(via_memory_create(scene->bridge, size, &resting));
    scene->ripple = (via_ripple_job){.resting = resting, .count = scene->vertex_count};
    return via_memory_write(scene->bridge, resting, points, size, scene->stream);
}

static via_status set_item(const scene *scene)
{
    uint32_t corners = scene->shape.corners;
    const uint64_t rows[] = {scene->vertex_count, 3};
    via_array_desc positions =
        VIA_DESC(via_array_desc, .shape = rows, .dimensions = 2, .type = VIA_SCALAR_F32,
                 .strides = (int64_t[]){sizeof(via_point), sizeof(float)});
    via_array_desc colours =
        VIA_DESC(via_array_desc, .shape = rows, .dimensions = 2, .type = VIA_SCALAR_U8,
                 .strides = (int64_t[]){sizeof(via_point), 1});
    via_array_desc indices =
        VIA_DESC(via_array_desc, .shape = (uint64_t[]){scene->primitives, corners}, .dimensions = 2,
                 .type = VIA_SCALAR_U32);
    return via_view_set_item(
        scene->view,
        &VIA_DESC(
            via_item_desc, .name = "layers", .kind = corners == 3 ? VIA_ITEM_MESH : VIA_ITEM_LINES,
            .flags = VIA_ITEM_UNLIT, .positions = {&positions, scene->vertices, 0},
            .indices = {&indices, scene->indices, 0},
            .colours = {&colours, scene->vertices, offsetof(via_point, colour)}, .radius = 0.5F));
}

static via_status build(const bench_context *context, scene *scene)
{
    shape shape = scene->shape;
    scene->primitives = LAYERS * 2 * shape.columns * shape.rows;
    scene->vertex_count = shape.corners == 3 ? LAYERS * (shape.columns + 1) * (shape.rows + 1)
                                             : scene->primitives / TRAIL * (TRAIL + 1);
    VIA_TRY(bench_create_view(context, (via_view_desc){0}, &scene->view));
    via_view_get_camera(scene->view)->pitch = 0;
    scene->bridge = via_view_get_bridge(scene->view);
    VIA_TRY(via_stream_create(scene->bridge, &scene->stream));

    via_point *points = calloc(scene->vertex_count, sizeof *points);
    uint32_t *indices = calloc(scene->primitives, shape.corners * sizeof *indices);
    via_status status = VIA_OK;
    if (points && indices)
        status = fill_buffers(scene, points, indices);
    else
        status = VIA_NO_MEMORY("the vertices");
    free(points);
    free(indices);
    VIA_TRY(status);
    VIA_TRY(set_item(scene));
    return pipeline_create((pipeline_desc){scene->view, scene->vertices, scene->indices,
                                           shape.corners, scene->primitives},
                           &scene->pipeline);
}

static via_status move(scene *scene)
{
    if (!scene->shape.moves)
        return VIA_OK;

    via_mapping mapped;
    VIA_TRY(via_map(scene->bridge, &(via_access){scene->vertices, VIA_DISCARD}, 1, scene->stream,
                    &mapped));
    scene->ripple.points = mapped.pointer;
    scene->ripple.time = fmodf(scene->ripple.time + TIME_STEP, (float)(2 * M_PI));
    via_status status = VIA_DISPATCH(via_ripple, scene->bridge, &scene->ripple, scene->stream);
    return VIA_FIRST_FAILURE(status, via_unmap(scene->bridge, &scene->vertices, 1, scene->stream));
}

static via_status run_kernels(void *state, uint32_t frames)
{
    scene *scene = state;
    for (uint32_t i = 0; i < frames; i++) {
        VIA_TRY(move(scene));
        VIA_TRY(via_view_draw(scene->view, &VIA_DESC(via_frame_desc, .stream = scene->stream)));
    }
    return via_view_wait(scene->view);
}

static via_status run_pipeline(void *state, uint32_t frames)
{
    scene *scene = state;
    for (uint32_t i = 0; i < frames; i++) {
        VIA_TRY(move(scene));
        VIA_TRY(pipeline_draw(&scene->pipeline));
    }
    return via_resource_wait(scene->bridge, scene->vertices);
}

static via_status check_pictures(const scene *scene, uint32_t *ours)
{
    const uint32_t *theirs = NULL;
    VIA_TRY(pipeline_draw(&scene->pipeline));
    VIA_TRY(pipeline_read(&scene->pipeline, &theirs));
    VIA_TRY(via_view_draw(scene->view, &VIA_DESC(via_frame_desc, .stream = scene->stream)));
    VIA_TRY(via_view_read(scene->view, ours, BENCH_PIXELS * sizeof *ours));

    return bench_check_pictures(ours, theirs, COLOUR_TOLERANCE, scene->shape.most_different);
}

static via_status compare(const bench_context *context, shape shape, bench_result *result)
{
    scene scene = {.shape = shape};
    uint32_t *pixels = malloc(BENCH_PIXELS * sizeof *pixels);
    if (!pixels)
        return VIA_NO_MEMORY("a picture");

    via_status status = build(context, &scene);
    if (status == VIA_OK)
        status = bench_compare((bench_contender){run_kernels, NULL, &scene},
                               (bench_contender){run_pipeline, NULL, &scene}, result);
    if (status == VIA_OK)
        status = check_pictures(&scene, pixels);

    free(pixels);
    pipeline_destroy(&scene.pipeline);
    return VIA_FIRST_FAILURE(status, via_view_destroy(scene.view));
}

via_status bench_small_triangles(bench_context *context, bench_result *result)
{
    return compare(context, (shape){3, 2048, 1024, true, 1e-3}, result);
}

via_status bench_large_triangles(bench_context *context, bench_result *result)
{
    return compare(context, (shape){3, 25, 5, false, 1e-4}, result);
}

/* The two cover other pixels along a line, so where the nearest layer has gaps, those differ. */
via_status bench_lines(bench_context *context, bench_result *result)
{
    return compare(context, (shape){2, 2048, 1024, true, 0.05}, result);
}
