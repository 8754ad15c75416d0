/* A view's items: beside Vulkan's pipeline, beside the other compute side, and what only C can do.
 * tests/python/test_items.py has the rest. */
#include "base/random.h"
#include "bench/references/pipeline.h"
#include "tests/unit/unit.h"

#include <viaduct/scene.h>

enum {
    WIDTH = 257,
    HEIGHT = 131,
    PIXELS = WIDTH * HEIGHT,
    MIDDLE = HEIGHT / 2 * WIDTH + WIDTH / 2,
    MOST_VERTICES = 30000,
    SIDE = 21,
    VOXELS = SIDE * SIDE * SIDE
};

#define RED VIA_COLOUR(255, 0, 0, 255)
#define GREEN VIA_COLOUR(0, 255, 0, 255)
#define WHITE VIA_COLOUR(255, 255, 255, 255)

#define ARRAY(pointer, scalar, ...)                                                                \
    &VIA_DESC(via_array_desc, .memory = (pointer), .type = VIA_SCALAR_##scalar,                    \
              .shape = (uint64_t[]){__VA_ARGS__},                                                  \
              .dimensions = sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
#define SET_ITEM(view, ...) via_view_set_item(view, &VIA_DESC(via_item_desc, __VA_ARGS__))
#define assert_refused(call, status, words)                                                        \
    require((call) == (status) && strstr(via_error_message(), words), "%s: %s", #call,             \
            via_error_message())

static uint32_t found[PIXELS];
static via_point vertices[MOST_VERTICES];
static uint64_t seed;

static float between(double low, double high)
{
    return (float)(low + (high - low) * via_random_unit(&seed));
}

/* At y = 0, one unit is ten pixels. */
static via_view *open_view(via_compute compute, via_api api)
{
    via_view *view = NULL;
    via_bridge_desc bridge = unit_bridge;
    bridge.compute = compute;
    bridge.api = api;
    assert_ok(via_view_create(&VIA_DESC(via_view_desc, .bridge = &bridge, .width = WIDTH,
                                        .height = HEIGHT, .flags = VIA_VIEW_HEADLESS),
                              &view));
    *via_view_get_camera(view) =
        (via_camera){.distance = HEIGHT / 20.0F, .field_of_view = (float)M_PI_2};
    return view;
}

static void render(via_view *view, const via_points_desc *points, uint32_t *picture)
{
    assert_ok(via_view_draw(view, &VIA_DESC(via_frame_desc, .points = points)));
    assert_ok(via_view_read(view, picture, PIXELS * sizeof *picture));
}

static size_t count_different(const uint32_t *a, const uint32_t *b, int tolerance)
{
    size_t count = 0;
    for (size_t i = 0; i < PIXELS; i++) {
        bool differs = false;
        for (int shift = 0; shift < 32; shift += 8)
            differs |= abs((int)(a[i] >> shift & 255) - (int)(b[i] >> shift & 255)) > tolerance;
        count += differs;
    }
    return count;
}

static size_t count_colour(uint32_t colour)
{
    size_t count = 0;
    for (size_t i = 0; i < PIXELS; i++)
        count += found[i] == colour;
    return count;
}

/* Each triangle of `vertices` gets a colour of its own, so a pixel names the nearest one. */
static via_resource set_numbered_triangles(via_view *view, uint32_t triangles)
{
    for (uint32_t i = 0; i < 3 * triangles; i++)
        vertices[i].colour = i / 3 | VIA_COLOUR(0, 0, 128, 255);
    via_resource buffer =
        unit_share(via_view_get_bridge(view), vertices, sizeof *vertices * 3 * triangles);

    via_array_desc positions = *ARRAY(NULL, F32, 3ULL * triangles, 3);
    via_array_desc colours = *ARRAY(NULL, U8, triangles, 3);
    positions.strides = (int64_t[]){sizeof(via_point), sizeof(float)};
    colours.strides = (int64_t[]){3 * sizeof(via_point), 1};
    assert_ok(SET_ITEM(view, .name = "mesh", .kind = VIA_ITEM_MESH,
                       .flags = VIA_ITEM_UNLIT | VIA_ITEM_PER_PRIMITIVE,
                       .positions = {&positions, buffer, 0},
                       .colours = {&colours, buffer, offsetof(via_point, colour)}));
    return buffer;
}

/* The largest pass behind the camera, and far beyond the picture. */
static void triangles_agree_with_the_pipeline(void **state)
{
    (void)state;
    static const struct {
        uint32_t triangles;
        double size;
    } soups[] = {{10000, 0.1}, {3000, 0.6}, {200, 4}, {12, 30}, {12, 3000}};

    via_view *view = open_view(unit_bridge.compute, VIA_API_VULKAN);
    for (size_t soup = 0; soup < VIA_COUNT(soups); soup++) {
        uint32_t triangles = soups[soup].triangles;
        double size = soups[soup].size;
        via_point centre = {0};
        for (uint32_t i = 0; i < 3 * triangles; i++) {
            if (i % 3 == 0)
                centre = (via_point){between(-14, 14), between(-3, 3), between(-7, 7), 0};
            vertices[i] =
                (via_point){centre.x + between(-size, size), centre.y + between(-size, size),
                            centre.z + between(-size, size), 0};
        }

        pipeline reference = {0};
        const uint32_t *expected = NULL;
        pipeline_desc desc = {view, set_numbered_triangles(view, triangles), {0}, 3, triangles};
        assert_ok(pipeline_create(desc, &reference));
        assert_ok(pipeline_draw(&reference));
        assert_ok(pipeline_read(&reference, &expected));
        render(view, NULL, found);

        size_t different = count_different(found, expected, 0);
        size_t covered = PIXELS - count_colour(VIA_BACKGROUND);
        print_message("triangles of size %g: %zu of %zu pixels differ\n", size, different, covered);
        assert_true(covered > PIXELS / 20 && different <= covered / 500);
        pipeline_destroy(&reference);
    }
    assert_ok(via_view_destroy(view));
}

static via_point on_lumpy_ball(uint32_t ring, uint32_t meridian, uint32_t steps)
{
    double polar = M_PI * ring / steps;
    double azimuth = ring % steps == 0 ? 0 : 2 * M_PI * (meridian % steps) / steps;
    double radius = 9 + sin(7 * polar) * cos(5 * azimuth);
    return (via_point){(float)(radius * sin(polar) * cos(azimuth)),
                       (float)(radius * sin(polar) * sin(azimuth)), (float)(radius * cos(polar)),
                       0};
}

static void a_closed_mesh_has_no_gap_from_inside(void **state)
{
    (void)state;
    via_view *view = open_view(unit_bridge.compute, VIA_API_NONE);
    via_camera *camera = via_view_get_camera(view);
    for (uint32_t steps = 7; steps <= 70; steps *= 10) {
        static const uint32_t corners[6][2] = {{0, 0}, {0, 1}, {1, 0}, {0, 1}, {1, 1}, {1, 0}};
        for (uint32_t i = 0; i < 6 * steps * steps; i++)
            vertices[i] = on_lumpy_ball(i / 6 / steps + corners[i % 6][0],
                                        i / 6 % steps + corners[i % 6][1], steps);
        set_numbered_triangles(view, 2 * steps * steps);

        for (int attempt = 0; attempt < 12; attempt++) {
            camera->yaw = between(-3, 3);
            camera->pitch = between(-1.5, 1.5);
            camera->field_of_view = between(0.01, 3);
            render(view, NULL, found);
            assert_int_equal(count_colour(VIA_BACKGROUND), 0);
        }
    }
    assert_ok(via_view_destroy(view));
}

static void set_wall(via_view *view, float y)
{
    const float corners[] = {-99, y, -99, 99, y, -99, 0, y, 99};
    assert_ok(SET_ITEM(
        view, .name = "wall", .kind = VIA_ITEM_MESH, .flags = VIA_ITEM_UNLIT,
        .positions.array =
            ARRAY(unit_upload(via_view_get_bridge(view), corners, sizeof corners), F32, 3, 3),
        .colour = RED));
}

/* Beyond the picture, a vertex's distance should change nothing, whichever corner it is. */
static void a_very_distant_vertex_keeps_its_triangle_in_place(void **state)
{
    (void)state;
    static uint32_t expected[PIXELS];
    via_view *view = open_view(unit_bridge.compute, VIA_API_NONE);
    set_wall(view, 0.4F);
    for (uint32_t turn = 0; turn < 6; turn++) {
        via_view_get_camera(view)->lens = (via_lens)(turn / 3);
        via_view_get_camera(view)->yaw = 0.3F;
        via_view_get_camera(view)->pitch = 0.2F;
        for (int distant = 0; distant < 2; distant++) {
            float reach = distant ? 1e30F : 1e6F;
            vertices[turn % 3] = (via_point){reach, 0.1F * reach, 0.3F * reach, 0};
            vertices[(turn + 1) % 3] = (via_point){-7, -1, -4, 0};
            vertices[(turn + 2) % 3] = (via_point){-8, -0.5F, 1, 0};
            set_numbered_triangles(view, 1);
            render(view, NULL, distant ? found : expected);
        }
        assert_in_range(count_colour(RED), PIXELS / 2, PIXELS - PIXELS / 20);
        assert_in_range(count_different(found, expected, 0), 0, 10);
    }
    assert_ok(via_view_destroy(view));
}

static void draw_ray(via_view *view, int direction, float reach, bool far_first, uint32_t *picture)
{
    float ends[2][3] = {{1, 0, 2}, {1, 0, 2}};
    ends[!far_first][direction / 2] += direction % 2 ? reach : -reach;
    void *memory = unit_upload(via_view_get_bridge(view), ends, sizeof ends);
    assert_ok(SET_ITEM(view, .name = "ray", .kind = VIA_ITEM_LINES, .colour = RED, .radius = 4,
                       .positions.array = ARRAY(memory, F32, 2, 3)));
    render(view, NULL, picture);
}

static void a_very_distant_end_keeps_its_line_in_place(void **state)
{
    (void)state;
    static uint32_t expected[PIXELS];
    via_view *view = open_view(unit_bridge.compute, VIA_API_NONE);
    via_view_get_camera(view)->yaw = 0.6F;
    via_view_get_camera(view)->pitch = 0.4F;
    for (int turn = 0; turn < 24; turn++) {
        via_view_get_camera(view)->lens = (via_lens)(turn / 12);
        draw_ray(view, turn % 6, 1e4F, turn / 6 % 2, expected);
        draw_ray(view, turn % 6, 1e30F, turn / 6 % 2, found);
        size_t covered = PIXELS - count_colour(VIA_BACKGROUND);
        assert_true(covered > 200);
        assert_in_range(count_different(found, expected, 8), 0, covered / 10);
    }
    assert_ok(via_view_destroy(view));
}

static void a_frames_points_share_the_depth_buffer(void **state)
{
    (void)state;
    via_view *view = open_view(unit_bridge.compute, VIA_API_NONE);
    via_points_desc points =
        VIA_DESC(via_points_desc, .count = 1, .blend = VIA_BLEND_DEPTH,
                 .buffer = unit_share(via_view_get_bridge(view), &(via_point){0, 1, 0, GREEN},
                                      sizeof(via_point)));
    assert_ok(
        via_view_set_style(view, &VIA_DESC(via_style_desc, .background = WHITE, .antialias = 2)));
    render(view, &points, found);
    assert_true(found[MIDDLE] == GREEN && count_colour(WHITE) == PIXELS - 1);

    /* An anti-aliased point is a sphere, here 0.07 deep. */
    for (uint32_t turn = 0; turn < 4; turn++) {
        uint32_t samples = 2 - turn / 2;
        float gap = samples == 1 ? 0.01F : 0.1F;
        assert_ok(via_view_set_style(view, &VIA_DESC(via_style_desc, .antialias = samples)));
        via_view_get_camera(view)->lens = (via_lens)(turn % 2);
        set_wall(view, 1 + gap);
        render(view, &points, found);
        assert_true(found[MIDDLE] == GREEN && count_colour(RED) == PIXELS - 1);
        set_wall(view, 1 - gap);
        render(view, &points, found);
        assert_int_equal(count_colour(RED), PIXELS);
    }

    points.blend = VIA_BLEND_GLOW;
    render(view, &points, found);
    assert_true((found[MIDDLE] & 255) == 255 && (found[MIDDLE] >> 8 & 255) > 200);

    assert_ok(via_view_hide_item(view, "wall", true));
    assert_ok(via_view_set_style(view, &VIA_DESC(via_style_desc, .flags = VIA_STYLE_TRANSPARENT)));
    render(view, NULL, found);
    assert_int_equal(count_colour(0), PIXELS);
    assert_ok(via_view_destroy(view));
}

/* More tiles than CUDA's queue of large primitives holds. The last triangle is the nearest. */
static void many_large_triangles_are_all_drawn(void **state)
{
    (void)state;
    if (unit_bridge.compute != VIA_COMPUTE_CUDA)
        skip(); /* the CPU side has no queue */

    const uint32_t count = 60000;
    const float corners[] = {-99, 1, -99, 99, 1, -99, 0, 1, 99, 0, 0, 99};
    uint8_t *indices = malloc((size_t)3 * count);
    require(indices, "no memory");
    for (uint32_t i = 0; i < 3 * count; i++)
        indices[i] = i == 3 * count - 1 ? 3 : (uint8_t)(i % 3);

    via_view *view = open_view(VIA_COMPUTE_CUDA, VIA_API_NONE);
    assert_ok(SET_ITEM(
        view, .name = "stack", .kind = VIA_ITEM_MESH, .flags = VIA_ITEM_UNLIT,
        .positions.array =
            ARRAY(unit_upload(via_view_get_bridge(view), corners, sizeof corners), F32, 4, 3),
        .indices.array =
            ARRAY(unit_upload(via_view_get_bridge(view), indices, (size_t)3 * count), U8, count, 3),
        .colours.array =
            ARRAY(unit_upload(via_view_get_bridge(view), (float[12]){[9] = 1}, 12 * sizeof(float)),
                  F32, 4, 3)));
    render(view, NULL, found);
    for (size_t i = 0; i < PIXELS; i++)
        assert_true((found[i] & 255) > 100);
    free(indices);
    assert_ok(via_view_destroy(view));
}

static void set_volumes(via_view *view)
{
    static float field[VOXELS];
    for (int i = 0; i < VOXELS; i++) {
        const int at[] = {i / SIDE / SIDE - SIDE / 2, i / SIDE % SIDE - SIDE / 2,
                          i % SIDE - SIDE / 2};
        field[i] = expf(-0.02F * (float)(at[0] * at[0] + at[1] * at[1] + 2 * at[2] * at[2]));
    }
    field[VOXELS / 2 + 3] = NAN;
    field[VOXELS / 3] = INFINITY;

    void *memory = unit_upload(via_view_get_bridge(view), field, sizeof field);
    for (via_volume_style style = VIA_VOLUME_CLOUD; style <= VIA_VOLUME_SLICES; style++) {
        const double transform[] = {0.2, 0, 0, 5.0 * style - 10, 0, 0.2, 0, -3, 0, 0, 0.2, -1};
        assert_ok(SET_ITEM(view, .name = &"abcd"[style], .kind = VIA_ITEM_VOLUME,
                           .field.array = ARRAY(memory, F32, SIDE, SIDE, SIDE),
                           .volume_style = style, .level = 0.4, .transform = transform));
    }
}

/* One item of each kind, with some bad numbers in every array. */
static via_view *open_hostile_scene(via_compute compute)
{
    enum {
        COUNT = 300,
        NUMBERS = 3 * COUNT
    };
    static const float bad[] = {NAN, INFINITY, -INFINITY, 1e38F, -1e30F, 1e-44F};
    float numbers[NUMBERS];
    double small[NUMBERS];
    int64_t indices[NUMBERS];
    seed = 7;
    for (int i = 0; i < NUMBERS; i++) {
        numbers[i] = i < 3 ? between(-1, 1) : 0.97F * numbers[i - 3] + between(-1, 1);
        small[i] = i % 50 == 0 ? bad[i / 50 % 3] : between(0.1, 2);
        indices[i] = i % 40 == 0 ? (int64_t)via_random_bits(&seed) : i / 3 + i % 3;
    }
    for (size_t i = 0; i < VIA_COUNT(bad); i++)
        numbers[100 * i + 50] = bad[i];

    via_view *view = open_view(compute, VIA_API_NONE);
    const void *positions = unit_upload(via_view_get_bridge(view), numbers, sizeof numbers);
    const void *others = unit_upload(via_view_get_bridge(view), small, sizeof small);
    const void *joins = unit_upload(via_view_get_bridge(view), indices, sizeof indices);
    for (via_item_kind kind = VIA_ITEM_POINTS; kind <= VIA_ITEM_MESH; kind++) {
        const double transform[] = {0.7, 0, 0, 5.0 * kind - 10, 0, 0.3, 0, 1, 0, 0, 0.7, 0};
        bool indexed = kind == VIA_ITEM_LINES || kind == VIA_ITEM_MESH;
        assert_ok(
            SET_ITEM(view, .name = &"vwxyz"[kind], .kind = kind, .flags = VIA_ITEM_SMOOTH,
                     .positions.array = ARRAY(positions, F32, COUNT, 3),
                     .indices.array =
                         indexed ? ARRAY(joins, I64, COUNT, kind == VIA_ITEM_MESH ? 3 : 2) : NULL,
                     .radii.array = kind < VIA_ITEM_ARROWS ? ARRAY(others, F64, COUNT) : NULL,
                     .vectors.array = kind == VIA_ITEM_ARROWS ? ARRAY(others, F64, COUNT, 3) : NULL,
                     .values.array = ARRAY(others, F64, COUNT),
                     .scale = (via_colour_scale)(kind % 4), .transform = transform));
    }
    set_volumes(view);
    assert_ok(via_view_set_style(
        view, &VIA_DESC(via_style_desc, .antialias = 2, .flags = VIA_STYLE_OCCLUSION)));
    return view;
}

static void check_same_counts(via_view *views[2], const char *name)
{
    via_item_info infos[2] = {{.struct_size = sizeof *infos}, {.struct_size = sizeof *infos}};
    for (size_t i = 0; i < 2; i++)
        assert_ok(via_view_measure_item(views[i], name, NULL, &infos[i]));
    assert_true(infos[0].primitives > 200 && infos[0].not_finite != 0);
    assert_memory_equal(&infos[0], &infos[1], offsetof(via_item_info, bounds));
    assert_true(infos[0].low == infos[1].low && infos[0].high == infos[1].high);
}

/* On the CPU side, this shows that the picture is repeatable and that nothing faults. */
static void the_compute_sides_agree_on_bad_data(void **state)
{
    (void)state;
    static uint32_t expected[PIXELS];
    via_view *views[] = {open_hostile_scene(VIA_COMPUTE_CPU),
                         open_hostile_scene(unit_bridge.compute)};
    for (int turn = 0; turn < 4; turn++) {
        via_hit hits[2] = {{.struct_size = sizeof *hits}, {.struct_size = sizeof *hits}};
        for (size_t i = 0; i < 2; i++) {
            via_camera *camera = via_view_get_camera(views[i]);
            camera->yaw = 0.5F * (float)turn;
            camera->pitch = 0.2F * (float)turn;
            camera->lens = (via_lens)(turn % 2);
            render(views[i], NULL, i == 0 ? expected : found);
            assert_ok(via_view_pick(views[i], WIDTH / 2.0F + 20, HEIGHT / 2.0F, NULL, &hits[i]));
        }

        size_t different = count_different(found, expected, 8);
        size_t covered = PIXELS - count_colour(VIA_BACKGROUND);
        print_message("view %d: %zu of %zu pixels differ\n", turn, different, covered);
        assert_true(covered > PIXELS / 10 && different <= covered / 100);
        assert_string_equal(hits[0].name, hits[1].name);
        assert_int_equal(hits[0].index, hits[1].index);
    }

    for (int item = 0; item < 5; item++)
        check_same_counts(views, &"vwxyz"[item]);
    check_same_counts(views, "abcd");
    for (size_t i = 0; i < 2; i++)
        assert_ok(via_view_destroy(views[i]));
}

static void shared_buffers_are_checked(void **state)
{
    (void)state;
    via_view *view = open_view(unit_bridge.compute, VIA_API_NONE);
    via_bridge *bridge = via_view_get_bridge(view);
    via_resource buffer = unit_share(via_view_get_bridge(view), (float[6]){0}, 6 * sizeof(float));
    via_array_desc backwards = *ARRAY(NULL, F32, 2, 3);
    backwards.strides = (int64_t[]){-12, 4};

    assert_refused(SET_ITEM(view, .name = "p", .positions = {ARRAY(NULL, F32, 2, 3), buffer, 4}),
                   VIA_ERROR_OUT_OF_RANGE, "from 4 to 28, and 'shared' has 24");
    assert_refused(SET_ITEM(view, .name = "p", .positions = {&backwards, buffer, 8}),
                   VIA_ERROR_OUT_OF_RANGE, "from -4 to 20");
    assert_refused(SET_ITEM(view, .name = "p", .positions = {ARRAY(NULL, F32, 1, 3), buffer, 2}),
                   VIA_ERROR_INVALID_ARGUMENT, "aligned");
    assert_refused(via_view_remove_item(view, "p"), VIA_ERROR_INVALID_ARGUMENT,
                   "no item named 'p'");
    assert_ok(SET_ITEM(view, .name = "p", .positions = {&backwards, buffer, 12}));

    via_mapping mapped;
    assert_ok(via_map(bridge, &(via_access){buffer, VIA_WRITE}, 1, NULL, &mapped));
    assert_refused(via_view_draw(view, NULL), VIA_ERROR_ALREADY_MAPPED, "shared");
    assert_ok(via_unmap(bridge, &buffer, 1, NULL));
    render(view, NULL, found);
    assert_int_not_equal(found[MIDDLE], VIA_BACKGROUND);

    assert_ok(via_resource_destroy(bridge, buffer));
    assert_int_equal(via_view_draw(view, NULL), VIA_ERROR_STALE_HANDLE);
    assert_ok(via_view_remove_item(view, "p"));
    render(view, NULL, found);
    assert_int_equal(count_colour(VIA_BACKGROUND), PIXELS);
    assert_ok(via_view_destroy(view));
}

static void limits_are_refused(void **state)
{
    (void)state;
    via_view *view = open_view(unit_bridge.compute, VIA_API_NONE);
    const void *memory = unit_upload(via_view_get_bridge(view), (float[3]){0}, 3 * sizeof(float));
    via_array_desc many = *ARRAY(memory, F32, 3000000000, 3);
    many.strides = (int64_t[]){0, sizeof(float)};

    assert_refused(
        SET_ITEM(view, .name = "p", .positions.array = ARRAY(memory, F32, 1ULL << 32, 3)),
        VIA_ERROR_LIMIT, "vertices");
    assert_refused(SET_ITEM(view, .name = "v", .kind = VIA_ITEM_VOLUME,
                            .field.array = ARRAY(memory, F32, 2, 2, VIA_MAX_VOLUME_SIDE + 1)),
                   VIA_ERROR_LIMIT, "(2, 2, 32769)");
    assert_refused(SET_ITEM(view, .name = "p", .positions.array = &many, .indices.array = &many),
                   VIA_ERROR_INVALID_ARGUMENT, "points cannot have the array `indices`");
    assert_refused(via_view_pick(view, 0, 0, NULL, &(via_hit){0}), VIA_ERROR_INVALID_DESCRIPTOR,
                   "struct_size");

    assert_ok(SET_ITEM(view, .name = "first", .positions.array = &many));
    assert_ok(SET_ITEM(view, .name = "second", .positions.array = &many));
    assert_refused(via_view_draw(view, NULL), VIA_ERROR_LIMIT, "6000000000 primitives");
    assert_ok(via_view_destroy(view));
}

#define TEST(name) cmocka_unit_test_teardown(name, unit_check_validation)

int main(int count, char **arguments)
{
    unit_choose_bridge(count, arguments);
    const struct CMUnitTest tests[] = {
        TEST(triangles_agree_with_the_pipeline),
        TEST(a_closed_mesh_has_no_gap_from_inside),
        TEST(a_very_distant_vertex_keeps_its_triangle_in_place),
        TEST(a_very_distant_end_keeps_its_line_in_place),
        TEST(a_frames_points_share_the_depth_buffer),
        TEST(many_large_triangles_are_all_drawn),
        TEST(the_compute_sides_agree_on_bad_data),
        TEST(shared_buffers_are_checked),
        TEST(limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
