#include "io/reader/geography.h"

#include <math.h>

#define RADIANS_PER_DEGREE (3.14159265358979323846 / 180)
#define FULL_TURN 360.0
#define WORLDWIDE 0.6 /* longitudes whose mean on the circle is shorter get the usual world map */
#define HIGHEST_CENTRE 89.9 /* at a pole, the map would have no width */

/* WGS 84. */
#define EQUATORIAL_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 6.69437999014e-3

/* Longitudes are averaged on the circle, for data that straddles 180 degrees. Receivers without a
 * fix write 0, 0. */
static void centre_on(projection *map, const double *longitudes, const double *latitudes,
                      size_t count)
{
    double sine = 0;
    double cosine = 0;
    double latitude = 0;
    double fixes = 0;
    for (size_t i = 0; i < count; i++) {
        if (longitudes[i] == 0 && latitudes[i] == 0)
            continue;
        sine += sin(longitudes[i] * RADIANS_PER_DEGREE);
        cosine += cos(longitudes[i] * RADIANS_PER_DEGREE);
        latitude += latitudes[i];
        fixes++;
    }
    map->centre[0] = atan2(sine, cosine) / RADIANS_PER_DEGREE;
    map->centre[1] = fmax(-HIGHEST_CENTRE, fmin(latitude / fmax(fixes, 1), HIGHEST_CENTRE));
    if (hypot(sine, cosine) < WORLDWIDE * fixes)
        map->centre[0] = 0;

    double angle = map->centre[1] * RADIANS_PER_DEGREE;
    double squash = 1 - ECCENTRICITY_SQUARED * sin(angle) * sin(angle);
    double across = EQUATORIAL_RADIUS / sqrt(squash) * RADIANS_PER_DEGREE;
    map->metres_per_degree[0] = across * cos(angle);
    map->metres_per_degree[1] = across * (1 - ECCENTRICITY_SQUARED) / squash;
}

void io_project(projection *map, double *longitudes, double *latitudes, size_t count)
{
    if (map->metres_per_degree[1] == 0 && count != 0)
        centre_on(map, longitudes, latitudes, count);
    for (size_t i = 0; i < count; i++) {
        double north = fmax(-FULL_TURN, fmin(latitudes[i] - map->centre[1], FULL_TURN));
        longitudes[i] =
            remainder(longitudes[i] - map->centre[0], FULL_TURN) * map->metres_per_degree[0];
        latitudes[i] = north * map->metres_per_degree[1];
    }
}
