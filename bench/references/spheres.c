/* Every sphere is tried against every other, so the grid and the sort are checked too. */
#include "bench/references/references.h"

#include <stdlib.h>

#define SAMPLES 256
#define TOLERANCE 1e-3 /* radii, and radii in a unit of time */
#define GRAZING 1e-4   /* radii; rounding decides whether such a contact exists */

typedef struct ball {
    double at[3];
    double speed[3];
} ball;

typedef struct snapshot {
    via_point *positions;
    via_vector *velocities;
} snapshot;

static ball moved(const via_collide_job *job, via_point at, via_vector speed)
{
    ball ball = {{at.x, at.y, at.z}, {speed.x, speed.y, speed.z + 0.5 * job->gravity}};
    for (size_t axis = 0; axis < 3; axis++) {
        ball.at[axis] += 0.5 * ball.speed[axis];
        if (fabs(ball.at[axis]) > 1 - job->radius) {
            ball.at[axis] = copysign(1 - job->radius, ball.at[axis]);
            ball.speed[axis] *= -0.5;
        }
    }
    return ball;
}

static double distance(const double a[3], const double b[3])
{
    return sqrt(pow(a[0] - b[0], 2) + pow(a[1] - b[1], 2) + pow(a[2] - b[2], 2));
}

/* NOLINTBEGIN(clang-analyzer-security.ArrayBound): it takes the job's count to change in calls */
/* Returns how far the two overlap. */
static double touch(const ball *one, const ball *other, double reach, double change[3])
{
    double apart = distance(one->at, other->at);
    double closing = 0;
    for (size_t axis = 0; axis < 3; axis++)
        closing +=
            (other->speed[axis] - one->speed[axis]) * (other->at[axis] - one->at[axis]) / apart;

    for (size_t axis = 0; axis < 3 && apart < reach; axis++) {
        double normal = (other->at[axis] - one->at[axis]) / apart;
        double relative = other->speed[axis] - one->speed[axis];
        change[axis] +=
            -0.5 * (reach - apart) * normal + 0.02 * relative + 0.1 * (relative - closing * normal);
    }
    return reach - apart;
}

/* False where the result depends on rounding, at a contact or at a wall. */
static bool predict(const via_collide_job *job, const ball *balls, size_t index, ball *after,
                    size_t *contacts)
{
    ball obstacle = {{job->obstacle.x, job->obstacle.y, job->obstacle.z}, {0}};
    bool certain = true;
    *after = balls[index];
    for (size_t i = 0; i < job->count; i++) {
        double overlap =
            i == index
                ? touch(&balls[index], &obstacle, job->radius + job->obstacle.w, after->speed)
                : touch(&balls[index], &balls[i], 2 * job->radius, after->speed);
        certain &= fabs(overlap) > GRAZING * job->radius;
        *contacts += overlap > 0;
    }
    return certain;
}

static bool is_among(const via_collide_job *job, const snapshot *now, const ball *wanted)
{
    for (size_t i = 0; i < job->count; i++) {
        via_point at = now->positions[i];
        via_vector speed = now->velocities[i];
        if (distance(wanted->at, (double[]){at.x, at.y, at.z}) < TOLERANCE * job->radius)
            return distance(wanted->speed, (double[]){speed.x, speed.y, speed.z}) <
                   TOLERANCE * job->radius;
    }
    return false;
}
/* NOLINTEND(clang-analyzer-security.ArrayBound) */

static via_status read_snapshot(const spheres *spheres, const snapshot *snapshot)
{
    const via_collide_job *job = &spheres->job;
    size_t size = job->count * sizeof(via_vector);
    VIA_TRY(via_memory_read(spheres->base.bridge, job->positions, snapshot->positions, size,
                            spheres->base.stream));
    return via_memory_read(spheres->base.bridge, job->velocities, snapshot->velocities, size,
                           spheres->base.stream);
}

static via_status check(spheres *spheres, const snapshot *state, ball *balls)
{
    const via_collide_job *job = &spheres->job;
    VIA_TRY(read_snapshot(spheres, state));
    for (size_t i = 0; i < job->count; i++)
        balls[i] = moved(job, state->positions[i], state->velocities[i]);
    VIA_TRY(spheres->base.step(&spheres->base));
    VIA_TRY(read_snapshot(spheres, state));

    size_t contacts = 0;
    size_t wrong = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        ball expected;
        if (predict(job, balls, sample * (job->count - 1) / (SAMPLES - 1), &expected, &contacts))
            wrong += !is_among(job, state, &expected);
    }
    if (wrong > SAMPLES / 100 || (contacts == 0 && job->count > SAMPLES))
        return VIA_FAIL(VIA_ERROR_DRIVER, "%zu of %d spheres are wrong, with %zu contacts", wrong,
                        SAMPLES, contacts);
    return VIA_OK;
}

via_status reference_check_spheres(spheres *spheres)
{
    size_t count = spheres->job.count;
    snapshot state = {calloc(count, sizeof(via_point)), calloc(count, sizeof(via_vector))};
    ball *balls = calloc(count, sizeof *balls);
    via_status status = VIA_ERROR_OUT_OF_MEMORY;
    if (state.positions && state.velocities && balls)
        status = check(spheres, &state, balls);
    else
        (void)VIA_NO_MEMORY("the spheres");
    free(state.positions);
    free(state.velocities);
    free(balls);
    return status;
}
