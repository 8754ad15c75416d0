/* Longitude and latitude as metres east and north: an equirectangular map, true at its centre. */
#ifndef VIA_IO_READER_GEOGRAPHY_H
#define VIA_IO_READER_GEOGRAPHY_H

#include <stdbool.h>
#include <stddef.h>

typedef struct projection {
    double centre[2];
    double metres_per_degree[2]; /* zeros until it has a centre */
} projection;

/* In place. The first points that it sees give the projection its centre. */
void io_project(projection *map, double *longitudes, double *latitudes, size_t count);

#endif
