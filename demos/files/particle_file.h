/* Reading particles from a file, a batch at a time. */
#ifndef DEMOS_FILES_PARTICLE_FILE_H
#define DEMOS_FILES_PARTICLE_FILE_H

#include <viaduct/base.h>

#include <stdio.h>

#define PARTICLE_BATCH 1024

typedef enum particle_kind {
    PARTICLE_GAS,
    PARTICLE_DARK,
    PARTICLE_STAR,
    PARTICLE_KINDS,
} particle_kind;

typedef struct particle {
    double position[3];
    float velocity[3];
    float mass;
    float softening; /* 0 if the file has none */
    particle_kind kind;
} particle;

typedef struct particle_file {
    const char *path;
    const char *format;
    FILE *stream;
    int64_t size;     /* in bytes, or -1 for a pipe */
    uint64_t count;   /* as the header says */
    uint64_t taken;   /* from the file so far */
    uint64_t invalid; /* of those, left out for a NaN, an infinity or a negative mass */
    bool big_endian;
    uint64_t kind_ends[PARTICLE_KINDS];
} particle_file;

/* Checks the header against the file's size. After a failure there is nothing to close. */
via_status particle_file_open(const char *path, particle_file *file);
void particle_file_close(particle_file *file);

typedef void (*particle_visitor)(void *user, const particle *particles, size_t count);

/* Visits every valid particle in order. A file with none is an error. */
via_status particle_file_read(particle_file *file, particle_visitor visit, void *user);

#endif
