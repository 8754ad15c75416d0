#include "demos/particles/models/spheres.h"

#include "base/common.h"
#include "base/random.h"
#include "demos/app/memory_budget.h"
#include "kernels/common/dispatch.h"

#include <stdlib.h>

#define CPU_COUNT 16384
#define MOST_SPHERES (1U << 28)
#define BYTES_PER_SPHERE 176 /* the state, two cells and four snapshots */
#define STEPS_PER_FRAME 6

/* The benchmark's scene. Other counts scale the spheres, and gravity with them. */
#define BENCHMARK_SIDE 64
#define BENCHMARK_GRAVITY (-0.0003F)
#define LEAST_SIDE 8
#define JITTER 0.01 /* of a radius */

/* A point's strength is its radius, as a share of the ball's. */
#define BALL_RADIUS 0.3
#define BALL_COLOUR VIA_COLOUR(235, 235, 240, 255)
#define BALL_HEIGHT (-0.3F)
#define BALL_ORBIT 0.55
#define BALL_SPEED 0.35F /* sphere radii a step */
#define EDGE_BEADS 500   /* the box's edges are spheres too, so that they have true depth */
#define EDGE_COLOUR VIA_COLOUR(130, 140, 170, 4)
#define EXTRAS (1 + 12 * EDGE_BEADS)

#define CAMERA_RADIUS 1.74F
#define FASTEST_SHOWN 0.5F /* radii in a unit of time */

static uint32_t strength_of(const via_collide_job *job)
{
    return (uint32_t)ceil(255 * job->radius / BALL_RADIUS);
}

static void place_lattice(const spheres *spheres, via_point *points)
{
    const via_collide_job *job = &spheres->job;
    uint32_t side = (uint32_t)ceil(cbrt(job->count) - 1e-9);
    uint64_t random = spheres->seed;
    for (uint32_t i = 0; i < job->count; i++) {
        uint32_t cell[3] = {i % side, i / side % side, i / side / side};
        float at[3];
        for (size_t axis = 0; axis < 3; axis++)
            at[axis] = (float)(job->radius * (2 * cell[axis] + 1 +
                                              JITTER * (2 * via_random_unit(&random) - 1)) -
                               1);

        via_ramp ramp = via_ramp_of(VIA_COLOUR_MAP_TEMPERATURE);
        uint32_t colour = via_ramp_colour(&ramp, (float)(cell[0] + cell[2]) / (float)(2 * side));
        points[i] =
            (via_point){at[0], at[1], at[2], colour & VIA_COLOUR(255, 255, 255, strength_of(job))};
    }
}

static void place_extras(const via_collide_job *job, via_point *points)
{
    *points++ = (via_point){job->obstacle.x, job->obstacle.y, job->obstacle.z, BALL_COLOUR};
    for (uint32_t edge = 0; edge < 12; edge++) {
        for (uint32_t bead = 0; bead < EDGE_BEADS; bead++) {
            float at[3];
            at[edge / 4] = 2 * (float)bead / (EDGE_BEADS - 1) - 1;
            at[(edge / 4 + 1) % 3] = edge & 1 ? 1 : -1;
            at[(edge / 4 + 2) % 3] = edge & 2 ? 1 : -1;
            *points++ = (via_point){at[0], at[1], at[2], EDGE_COLOUR};
        }
    }
}

/* The ball starts in the free corner, above the block. */
static via_status reset(model *base)
{
    spheres *spheres = (struct spheres *)base;
    via_collide_job *job = &spheres->job;
    size_t size = base->points.count * sizeof(via_point);
    via_point *points = calloc(1, size);
    if (!points)
        return VIA_NO_MEMORY("the spheres");

    spheres->steps = 0;
    job->obstacle = (via_vector){0.9F, 0.9F, 0.9F, base->points.sphere_radius};
    via_status status = via_memory_write(base->bridge, job->velocities, points,
                                         job->count * sizeof(via_vector), base->stream);
    place_lattice(spheres, points);
    place_extras(job, points + job->count);
    if (status == VIA_OK)
        status = via_memory_write(base->bridge, job->positions, points, size, base->stream);
    free(points);
    return status;
}

/* Without the mouse it circles. Its speed is limited, or it would jump into the spheres. */
static void move_ball(spheres *spheres)
{
    via_vector *ball = &spheres->job.obstacle;
    float stride = BALL_SPEED * spheres->job.radius;
    double angle = (double)spheres->steps++ * 0.8 * stride / BALL_ORBIT;
    via_vector goal = {(float)(BALL_ORBIT * cos(angle)), (float)(BALL_ORBIT * sin(angle)),
                       BALL_HEIGHT, 0};
    if (spheres->steered)
        goal = (via_vector){spheres->goal[0], spheres->goal[1], BALL_HEIGHT, 0};

    via_vector way = via_offset(goal, *ball);
    *ball = via_add_scaled(*ball, fminf(stride / sqrtf(via_square(way)), 1), way);
}

static via_status step(model *base)
{
    spheres *spheres = (struct spheres *)base;
    via_collide_job *job = &spheres->job;
    move_ball(spheres);

    job->action = VIA_COLLIDE_MOVE;
    VIA_TRY(VIA_DISPATCH(via_collide, base->bridge, job, base->stream));
    VIA_TRY(via_scan(base->bridge, spheres->scanner,
                     &VIA_DESC(via_scan_desc, .input = job->counts, .output = job->starts,
                               .count = (uint64_t)(job->side * job->side * job->side) + 1,
                               .type = VIA_SCALAR_U32, .exclusive = true, .stream = base->stream)));
    job->action = VIA_COLLIDE_TOUCH;
    return VIA_DISPATCH(via_collide, base->bridge, job, base->stream);
}

/* The cursor's ray meets the ball's plane where two linear equations hold. */
static void steer(model *base, const via_projection *projection, const float *cursor)
{
    spheres *spheres = (struct spheres *)base;
    spheres->steered = false;
    if (!cursor)
        return;

    float rows[2][3];
    for (size_t i = 0; i < 2; i++) {
        const float *to = i == 0 ? projection->to_x : projection->to_y;
        const float *depth = projection->to_depth;
        rows[i][0] = to[0] - cursor[i] * depth[0];
        rows[i][1] = to[1] - cursor[i] * depth[1];
        rows[i][2] = (cursor[i] * depth[2] - to[2]) * BALL_HEIGHT + cursor[i] * depth[3] - to[3];
    }

    float determinant = rows[0][0] * rows[1][1] - rows[0][1] * rows[1][0];
    float x = (rows[0][2] * rows[1][1] - rows[0][1] * rows[1][2]) / determinant;
    float y = (rows[0][0] * rows[1][2] - rows[0][2] * rows[1][0]) / determinant;
    float limit = 1 - spheres->job.obstacle.w - 4 * spheres->job.radius;
    spheres->steered = via_apply_row(projection->to_depth, (via_point){x, y, BALL_HEIGHT, 0}) > 0;
    spheres->goal[0] = via_clamp(x, -limit, limit);
    spheres->goal[1] = via_clamp(y, -limit, limit);
}

static via_status allocate(spheres *spheres)
{
    via_collide_job *job = &spheres->job;
    size_t vectors = job->count * sizeof(via_vector);
    size_t cells = ((size_t)(job->side * job->side * job->side) + 1) * sizeof(uint32_t);
    const struct {
        void *pointer;
        size_t size;
    } arrays[] = {
        {(void *)&job->positions, vectors + EXTRAS * sizeof(via_point)},
        {(void *)&job->velocities, vectors},
        {(void *)&job->moved_positions, vectors},
        {(void *)&job->moved_velocities, vectors},
        {(void *)&job->sorted_velocities, vectors},
        {(void *)&job->counts, cells},
        {(void *)&job->starts, cells},
        {(void *)&job->arrivals, job->count * sizeof(uint32_t)},
        {(void *)&job->members, job->count * sizeof(uint32_t)},
    };
    for (size_t i = 0; i < VIA_COUNT(arrays); i++) {
        void *memory = NULL;
        VIA_TRY(via_memory_create(spheres->base.bridge, arrays[i].size, &memory));
        memcpy(arrays[i].pointer, (void *)&memory, sizeof memory);
    }
    VIA_TRY(via_stream_create(spheres->base.bridge, &spheres->base.stream));
    return via_scanner_create(spheres->base.bridge, &spheres->scanner);
}

via_status spheres_create(via_bridge *bridge, uint64_t count, uint64_t seed, spheres *created)
{
    if (count == 0)
        count = (via_bridge_get_info(bridge)->capabilities & VIA_CAPABILITY_HOST_KERNELS)
                    ? CPU_COUNT
                    : SPHERES_BENCHMARK_COUNT;
    VIA_TRY(memory_budget_check(bridge, count, "spheres", BYTES_PER_SPHERE, sizeof(via_point)));
    if (count > MOST_SPHERES)
        return VIA_FAIL(VIA_ERROR_LIMIT, "the box holds at most %u spheres", MOST_SPHERES);

    double side =
        fmax(round(BENCHMARK_SIDE * cbrt((double)count / SPHERES_BENCHMARK_COUNT)), LEAST_SIDE);
    via_collide_job job = {.count = (uint32_t)count,
                           .side = (int32_t)side,
                           .radius = (float)(1 / side),
                           .gravity = BENCHMARK_GRAVITY * (float)(BENCHMARK_SIDE / side)};
    *created = (spheres){.job = job, .seed = seed};
    created->base = (model){
        .bridge = bridge,
        .count = count,
        .steps_per_frame = STEPS_PER_FRAME,
        .points = VIA_DESC(via_points_desc, .count = count + EXTRAS, .blend = VIA_BLEND_SPHERES,
                           .sphere_radius = job.radius * 255 / (float)strength_of(&job)),
        .looks = {COLOURS_OWN, 0, 1},
        .has_own_colours = true,
        .quantity = "speed",
        .high = FASTEST_SHOWN * job.radius,
        .radius = CAMERA_RADIUS,
        .yaw = 0.5F,
        .pitch = 0.45F,
        .step = step,
        .reset = reset,
        .steer = steer,
    };
    VIA_TRY(allocate(created));

    created->base.paint = (via_paint_job){.count = count + EXTRAS,
                                          .mapped_count = count,
                                          .positions = created->job.positions,
                                          .velocities = created->job.velocities,
                                          .high = (float)created->base.high};
    return reset(&created->base);
}
