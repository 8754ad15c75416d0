#include "demos/particles/palette.h"

#include "base/common.h"
#include "base/random.h"

#include <viaduct/view.h>

#define GAS_COLOUR VIA_COLOUR(90, 235, 215, 50)
#define DARK_COLOUR VIA_COLOUR(150, 110, 255, 3)
#define NEBULA_COLOUR VIA_COLOUR(255, 120, 175, 170)
#define NEBULA_SHARE 0.015 /* of the stars outside the centre */
#define RADIUS_SCATTER 0.25
#define FAINTEST 28
#define MEAN_STRENGTH 0.2   /* of stars, as a share of full strength */
#define TOTAL_LIGHT 0.9     /* in squares of the radius */
#define FEWEST_SHINING 2000 /* fewer particles grow no brighter */

static const struct {
    double radius;
    double channels[3];
} star_ramp[] = {
    {0.0, {255, 200, 130}},
    {0.4, {255, 208, 160}},
    {0.8, {205, 200, 255}},
    {1.5, {130, 172, 255}},
};

static uint32_t ramp_channel(double radius, int channel)
{
    size_t stop = 1;
    while (stop + 1 < VIA_COUNT(star_ramp) && radius > star_ramp[stop].radius)
        stop++;

    double from = star_ramp[stop - 1].radius;
    double along = fmin((radius - from) / (star_ramp[stop].radius - from), 1);
    return (uint32_t)((1 - along) * star_ramp[stop - 1].channels[channel] +
                      along * star_ramp[stop].channels[channel]);
}

uint32_t palette_colour(via_particle_kind kind, double radius, uint64_t *random)
{
    if (kind == VIA_PARTICLE_GAS || kind == VIA_PARTICLE_DARK)
        return kind == VIA_PARTICLE_GAS ? GAS_COLOUR : DARK_COLOUR;
    if (radius > 1 && via_random_unit(random) < NEBULA_SHARE)
        return NEBULA_COLOUR;

    /* A few bright stars among many faint ones. */
    double strength = FAINTEST + (255 - FAINTEST) * pow(via_random_unit(random), 9);
    radius *= exp(RADIUS_SCATTER * via_random_normal(random));
    return VIA_COLOUR(ramp_channel(radius, 0), ramp_channel(radius, 1), ramp_channel(radius, 2),
                      strength);
}

float palette_luminosity(double radius, size_t count)
{
    return (float)(TOTAL_LIGHT * radius * radius /
                   (MEAN_STRENGTH * (double)VIA_MAX(count, FEWEST_SHINING)));
}
