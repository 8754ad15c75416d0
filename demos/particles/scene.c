#include "demos/particles/scene.h"

#include "demos/app/memory_budget.h"
#include "demos/particles/palette.h"
#include "os/system.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BULK_SHARE 0.9
#define FEW_SHOWN 12        /* such as a planetary system, of which no body is a stray */
#define MOST_SAMPLES 262144 /* enough for a median */
#define SOFTENING_IN_SPACINGS 0.5

via_status scene_reserve(scene *scene, size_t count)
{
    VIA_TRY(memory_budget_check(NULL, count, "particles", 0, SCENE_BYTES_PER_PARTICLE));
    particle *particles = via_reallocate_array(scene->particles, count, sizeof *particles);
    scene->particles = particles ? particles : scene->particles;
    uint32_t *colours = via_reallocate_array(scene->colours, count, sizeof *colours);
    scene->colours = colours ? colours : scene->colours;
    scene->capacity = count;
    return particles && colours ? VIA_OK : VIA_NO_MEMORY("the particles");
}

void scene_destroy(scene *scene)
{
    free(scene->particles);
    free(scene->colours);
    free(scene->ids);
    free((void *)scene->names.words);
    free(scene->names.indices);
    free(scene->offsets);
    memset(scene, 0, sizeof *scene);
}

/* Particles that are not simulated may lack a mass or a velocity. */
static double finite_or_zero(double value)
{
    return isfinite(value) ? value : 0;
}

via_status scene_add(scene *scene, const via_particle_batch *batch)
{
    if (scene->count + batch->count > scene->capacity)
        VIA_TRY(scene_reserve(scene, scene->count + scene->count / 2 + batch->count));

    for (size_t i = 0; i < batch->count; i++) {
        particle *particle = &scene->particles[scene->count++];
        float softening = (float)batch->roles[VIA_ROLE_SOFTENING][i];
        for (size_t axis = 0; axis < 3; axis++) {
            particle->position[axis] = batch->roles[VIA_ROLE_POSITION + axis][i];
            particle->velocity[axis] = finite_or_zero(batch->roles[VIA_ROLE_VELOCITY + axis][i]);
        }
        particle->mass = fmax(finite_or_zero(batch->roles[VIA_ROLE_MASS][i]), 0);
        particle->softening = isfinite(softening) && softening > 0 ? softening : 0;
        particle_set_kind(particle, batch->kind);
    }
    return VIA_OK;
}

static position position_of(const particle *particle)
{
    return (position){{particle->position[0], particle->position[1], particle->position[2]}};
}

static double distance_from(const double centre[3], const particle *particle)
{
    const double *at = particle->position;
    return hypot(hypot(at[0] - centre[0], at[1] - centre[1]), at[2] - centre[2]);
}

via_status scene_colour(scene *scene)
{
    scene_bulk bulk;
    VIA_TRY(scene_find_bulk(scene, &bulk));

    uint64_t random = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const particle *particle = &scene->particles[i];
        scene->placeholders += position_is(position_of(particle), bulk.placeholder);
        double radius = distance_from(bulk.centre, particle) / bulk.half_radius;
        scene->colours[i] =
            palette_colour(bulk.all_dark ? VIA_PARTICLE_STAR : particle->kind, radius, &random);
    }
    return VIA_OK;
}

static bool is_in_bulk(const scene_bulk *bulk, const particle *particle)
{
    return (particle->kind != VIA_PARTICLE_DARK || bulk->all_dark) &&
           !position_is(position_of(particle), bulk->placeholder);
}

static via_status find_placeholder(const scene *scene, scene_bulk *bulk)
{
    size_t count = VIA_MIN(scene->count, BULK_SAMPLES);
    position *samples = malloc(BULK_SAMPLES * sizeof *samples);
    if (!samples)
        return VIA_NO_MEMORY("framing the particles");

    for (size_t i = 0; i < count; i++)
        samples[i] = position_of(&scene->particles[sample_index(i, scene->count)]);
    size_t others = positions_set_placeholders_aside(samples, count);
    bulk->placeholder = others < count ? samples[others] : (position){{NAN, NAN, NAN}};
    free(samples);
    return VIA_OK;
}

/* Sorts one coordinate of a sample of the bulk or, for axis 3, its distances from the centre. */
static size_t sort_samples(const scene *scene, const scene_bulk *bulk, int axis, double *samples)
{
    size_t stride = (bulk->count + MOST_SAMPLES - 1) / MOST_SAMPLES;
    size_t seen = 0;
    size_t count = 0;

    for (size_t i = 0; i < scene->count; i++) {
        const particle *particle = &scene->particles[i];
        if (is_in_bulk(bulk, particle) && seen++ % stride == 0)
            samples[count++] =
                axis < 3 ? particle->position[axis] : distance_from(bulk->centre, particle);
    }
    sort_doubles(samples, count);
    return count;
}

via_status scene_find_bulk(const scene *scene, scene_bulk *bulk)
{
    *bulk = (scene_bulk){0};
    VIA_TRY(find_placeholder(scene, bulk));
    for (int pass = 0; pass < 2 && bulk->count == 0; pass++) {
        bulk->all_dark = pass == 1;
        for (size_t i = 0; i < scene->count; i++)
            bulk->count += is_in_bulk(bulk, &scene->particles[i]);
    }

    double *samples = calloc(MOST_SAMPLES, sizeof *samples);
    if (!samples)
        return VIA_NO_MEMORY("framing the particles");

    /* The middle of the central half is as robust as the median, and steady between two clumps. */
    for (int axis = 0; axis < 3; axis++) {
        size_t count = sort_samples(scene, bulk, axis, samples);
        bulk->centre[axis] = (samples[count / 4] + samples[count - 1 - count / 4]) / 2;
    }

    size_t count = sort_samples(scene, bulk, 3, samples);
    double radius = samples[(size_t)(BULK_SHARE * (double)(count - 1))];
    double furthest = samples[count - 1];
    bulk->radius = radius > 0 ? radius : (furthest > 0 ? furthest : 1);
    bulk->half_radius = samples[count / 2] > 0 ? samples[count / 2] : bulk->radius;
    bulk->shown_radius = bulk->count <= FEW_SHOWN ? fmax(furthest, bulk->radius) : bulk->radius;
    free(samples);
    return VIA_OK;
}

double scene_stated_softening(const scene *scene)
{
    if (scene->settings.softening > 0)
        return scene->settings.softening;

    double weighted = 0;
    double mass = 0;
    for (size_t i = 0; i < scene->count; i++) {
        const particle *particle = &scene->particles[i];
        weighted += (double)particle->mass * particle->softening;
        mass += particle->softening > 0 ? particle->mass : 0;
    }
    return mass > 0 ? weighted / mass : 0;
}

double scene_softening(const scene *scene, const scene_bulk *bulk)
{
    double stated = scene_stated_softening(scene);
    return stated > 0 ? stated
                      : SOFTENING_IN_SPACINGS * bulk->half_radius / cbrt((double)bulk->count);
}
