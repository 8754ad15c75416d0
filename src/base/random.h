/* Seeded random numbers that are the same on every machine (SplitMix64). */
#ifndef VIA_BASE_RANDOM_H
#define VIA_BASE_RANDOM_H

#include <math.h>
#include <stdint.h>

static inline uint64_t via_random_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint32_t via_random_below(uint64_t *state, uint32_t bound)
{
    return (uint32_t)(via_random_bits(state) % bound);
}

/* Strictly between 0 and 1. */
static inline double via_random_unit(uint64_t *state)
{
    return ((double)(via_random_bits(state) >> 12) + 0.5) * 0x1p-52;
}

static inline double via_random_normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(via_random_unit(state)));
    return radius * cos(2 * M_PI * via_random_unit(state));
}

#endif
