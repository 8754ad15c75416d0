/* Reading particles from a file of any known format, a batch at a time. */
#ifndef DEMOS_FILES_PARTICLE_FILE_H
#define DEMOS_FILES_PARTICLE_FILE_H

#include "demos/files/formats/records.h"
#include "demos/files/text/numeral.h"

#define UNKNOWN_COUNT UINT64_MAX

typedef struct particle_file particle_file;

typedef struct particle_format {
    const char *name;
    bool (*recognise)(bytes start);
    size_t state_size;
    via_status (*open)(particle_file *file);
    /* A count of 0 ends a file whose count is unknown. */
    via_status (*read)(particle_file *file, particle_batch *batch);
    void (*close)(particle_file *file); /* may be NULL */
} particle_format;

extern const particle_format las_format;
extern const particle_format npy_format;
extern const particle_format ply_format;
extern const particle_format text_format;
extern const particle_format tipsy_format;

struct particle_file {
    source source;
    decimal_mark mark;
    const particle_format *format;
    void *state; /* the format's; zeros at first */
    record_layout layout;
    uint64_t count;   /* as the header says */
    uint64_t taken;   /* from the file so far */
    uint64_t invalid; /* of those, left out for a NaN, an infinity or a negative mass */
    bool has_masses;
    bool has_colours;
    bool guesses_colours; /* the first batch settles has_colours */
};

/* Reads the header from a source that is open, and checks it against the file's size. Closing the
 * file closes the source, and is needed after a failure too. */
via_status particle_file_start(particle_file *file);
via_status particle_file_open(const char *path, decimal_mark mark, particle_file *file);
void particle_file_close(particle_file *file);

typedef via_status (*particle_visitor)(void *user, const particle_file *file,
                                       const particle_batch *batch);

/* Visits every valid particle in order. A file with none is an error. */
via_status particle_file_read(particle_file *file, particle_visitor visit, void *user);

/* From 0 to 1, or negative if that is not known. */
double particle_file_progress(const particle_file *file);

/* For a format whose records are all alike. */
via_status particle_file_read_records(particle_file *file, particle_batch *batch);
void particle_file_note_attributes(particle_file *file, const bool present[ATTRIBUTES]);

#endif
