/* The particles that a run starts from, on the host and in their own units. */
#ifndef DEMOS_PARTICLES_SCENE_H
#define DEMOS_PARTICLES_SCENE_H

#include "base/common.h"
#include "demos/particles/gravity/settings.h"
#include "demos/particles/samples.h"

#include <viaduct/io.h>

#define PARTICLE_TYPES 6

typedef struct particle {
    double position[3];
    double velocity[3];
    double mass;
    float softening; /* 0 if the file has none */
    uint8_t kind;    /* via_particle_kind */
    uint8_t type;    /* Gadget's */
} particle;

/* A file's column of words. */
typedef struct scene_names {
    const char *title; /* NULL if there is none */
    const char **words;
    uint32_t *indices; /* of each particle's word */
} scene_names;

typedef struct scene {
    particle *particles;
    uint32_t *colours;
    size_t count;
    size_t capacity;
    size_t placeholders; /* counted when it is coloured */
    gravity_settings settings;
    gravity_clock clock;

    uint64_t *ids; /* NULL if they count from 1 */
    scene_names names;
    float (*offsets)[3]; /* from a snapshot of ours: the positions as the kernels had them */
} scene;

/* Where most of the visible particles are: outliers, placeholders and dark matter do not count. */
typedef struct scene_bulk {
    double centre[3];
    double half_radius;  /* holds half of it */
    double radius;       /* holds nine tenths of it */
    double shown_radius; /* that, or all of a few bodies */
    size_t count;
    bool all_dark;        /* so dark matter does count */
    position placeholder; /* NaNs if there is none */
} scene_bulk;

#define SCENE_BYTES_PER_PARTICLE (sizeof(particle) + sizeof(uint32_t))

/* Bodies of no kind are of the type that Gadget has for any collisionless matter. */
static inline void particle_set_kind(particle *particle, via_particle_kind kind)
{
    particle->kind = (uint8_t)kind;
    particle->type = kind == VIA_PARTICLE_GAS ? 0 : (kind == VIA_PARTICLE_STAR ? 4 : 1);
}

via_status scene_reserve(scene *scene, size_t count);
void scene_destroy(scene *scene);

/* For a scene that starts as zeros, which is coloured once all are in. */
via_status scene_add(scene *scene, const via_particle_batch *batch);
via_status scene_colour(scene *scene);

via_status scene_find_bulk(const scene *scene, scene_bulk *bulk);

/* The scene's, or else the particles' mean by mass, or else 0. */
double scene_stated_softening(const scene *scene);

/* That, or else one that suits the particles' spacing. */
double scene_softening(const scene *scene, const scene_bulk *bulk);

#endif
