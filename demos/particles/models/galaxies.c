#include "demos/particles/models/galaxies.h"

#include "base/common.h"
#include "base/random.h"
#include "demos/particles/palette.h"

/* Lengths are in disc scale lengths and masses in disc masses. */
#define DISC_EDGE 5.5
#define DISC_HALF_RADIUS 1.68
#define DISC_THICKNESS 0.05
#define DISC_DISPERSION 0.07 /* of the circular speed */
#define SPHERE_EDGE 3.0      /* in Plummer radii */
#define SOFTENING 0.12
#define TIME_STEP 0.05
#define SEPARATION 13.0
#define CLOSEST_APPROACH 4.0
#define JEANS_STEPS 32

typedef struct sphere {
    double mass;
    double radius; /* Plummer's */
} sphere;

static const sphere bulge = {0.35, 0.35};
static const sphere halo = {4.5, 3.6};

/* The share of a galaxy's particles in each part. The disc has the rest. */
#define BULGE_SHARE 0.10
#define HALO_SHARE 0.22

static double plummer_share(double radius)
{
    return pow(radius * radius / (1 + radius * radius), 1.5);
}

static double sphere_mass_within(sphere sphere, double radius)
{
    return sphere.mass * plummer_share(fmin(radius / sphere.radius, SPHERE_EDGE)) /
           plummer_share(SPHERE_EDGE);
}

static double disc_share(double radius)
{
    return 1 - (1 + radius) * exp(-radius);
}

/* The whole galaxy's pull, with the disc taken as a sphere. */
static double pull_at(double radius)
{
    double mass = sphere_mass_within(bulge, radius) + sphere_mass_within(halo, radius) +
                  disc_share(fmin(radius, DISC_EDGE)) / disc_share(DISC_EDGE);
    return mass * radius / pow(radius * radius + SOFTENING * SOFTENING, 1.5);
}

/* The isotropic velocity dispersion that holds the sphere up, from the Jeans equation. */
static double dispersion_at(sphere sphere, double radius)
{
    double step = (SPHERE_EDGE * sphere.radius - radius) / JEANS_STEPS;
    double core = sphere.radius * sphere.radius;
    double variance = 0;
    for (int i = 0; i < JEANS_STEPS; i++) {
        double outer = radius + (i + 0.5) * step;
        double thinning = (core + radius * radius) / (core + outer * outer);
        variance += thinning * thinning * sqrt(thinning) * pull_at(outer) * step;
    }
    return sqrt(fmax(variance, 0));
}

static particle sphere_particle(sphere sphere, uint64_t *random)
{
    double share = via_random_unit(random) * plummer_share(SPHERE_EDGE);
    double radius = sphere.radius / sqrt(pow(share, -2.0 / 3) - 1);
    double height = 2 * via_random_unit(random) - 1;
    double angle = 2 * M_PI * via_random_unit(random);
    double across = radius * sqrt(1 - height * height);

    particle particle = {.position = {across * cos(angle), across * sin(angle), radius * height}};
    double dispersion = dispersion_at(sphere, radius);
    for (int axis = 0; axis < 3; axis++)
        particle.velocity[axis] = (dispersion * via_random_normal(random));
    return particle;
}

static particle disc_particle(uint64_t *random)
{
    double radius = DISC_EDGE;
    while (radius >= DISC_EDGE) {
        radius = -log(via_random_unit(random));
        radius -= log(via_random_unit(random));
    }

    double angle = 2 * M_PI * via_random_unit(random);
    double speed = sqrt(pull_at(radius) * radius);
    double orbit[3] = {-speed * sin(angle), speed * cos(angle), 0};
    particle particle = {.position = {radius * cos(angle), radius * sin(angle),
                                      DISC_THICKNESS * via_random_normal(random)}};
    for (int axis = 0; axis < 3; axis++)
        particle.velocity[axis] =
            (orbit[axis] + DISC_DISPERSION * speed * via_random_normal(random));
    return particle;
}

/* Tilts a particle about the x axis, and sets its galaxy on a parabolic orbit in the xy plane.
 * `side` is 1 or -1. Both discs spin the way they orbit, which draws the longest tails. */
static void place(particle *particle, double side)
{
    double tilt = side > 0 ? 0.15 : -0.75;
    double y = particle->position[1];
    double z = particle->position[2];
    double speed_y = particle->velocity[1];
    double speed_z = particle->velocity[2];

    double total_mass = 2 * (1 + bulge.mass + halo.mass);
    double speed = sqrt(2 * total_mass / SEPARATION);
    double sideways = speed * sqrt(CLOSEST_APPROACH / SEPARATION);
    double inwards = sqrt(speed * speed - sideways * sideways);

    particle->position[0] += side * SEPARATION / 2;
    particle->position[1] = y * cos(tilt) - z * sin(tilt);
    particle->position[2] = y * sin(tilt) + z * cos(tilt);
    particle->velocity[0] -= (side * inwards / 2);
    particle->velocity[1] = (speed_y * cos(tilt) - speed_z * sin(tilt) + side * sideways / 2);
    particle->velocity[2] = (speed_y * sin(tilt) + speed_z * cos(tilt));
}

/* `sphere` is NULL for the disc. */
static void add_part(scene *scene, const sphere *sphere, size_t count, double side,
                     uint64_t *random)
{
    for (size_t i = 0; i < count; i++) {
        particle particle = sphere ? sphere_particle(*sphere, random) : disc_particle(random);
        particle.mass = ((sphere ? sphere->mass : 1) / (double)count);
        particle.kind = sphere == &halo ? VIA_PARTICLE_DARK : VIA_PARTICLE_STAR;

        double radius = hypot(particle.position[0], particle.position[1]) / DISC_HALF_RADIUS;
        scene->colours[scene->count] = palette_colour(particle.kind, radius, random);
        place(&particle, side);
        scene->particles[scene->count++] = particle;
    }
}

static void add_galaxy(scene *scene, size_t count, double side, uint64_t *random)
{
    size_t in_bulge = (size_t)(BULGE_SHARE * (double)count);
    size_t in_halo = (size_t)(HALO_SHARE * (double)count);
    add_part(scene, NULL, count - in_bulge - in_halo, side, random);
    add_part(scene, &bulge, in_bulge, side, random);
    add_part(scene, &halo, in_halo, side, random);
}

via_status galaxies_generate(scene *scene, size_t count, uint64_t seed)
{
    VIA_TRY(scene_reserve(scene, count));
    scene->softening = SOFTENING;
    scene->time_step = TIME_STEP;
    add_galaxy(scene, count - count / 2, 1, &seed);
    add_galaxy(scene, count / 2, -1, &seed);
    return VIA_OK;
}
