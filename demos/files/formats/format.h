/* What the reader of each particle format provides, and the file that it works on. A new one is
 * declared here and listed in particle_file.c. */
#ifndef DEMOS_FILES_FORMATS_FORMAT_H
#define DEMOS_FILES_FORMATS_FORMAT_H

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

/* For a format whose records are all alike. */
static inline via_status particle_file_read_records(particle_file *file, particle_batch *batch)
{
    return records_read(&file->source, &file->layout, file->count - file->taken, batch);
}

static inline void particle_file_note_attributes(particle_file *file,
                                                 const bool present[ATTRIBUTES])
{
    file->has_masses = present[MASS];
    file->has_colours = present[COLOUR] && present[COLOUR + 1] && present[COLOUR + 2];
}

#endif
