/* libviaduct_io: reading particle files and tables of numbers. It needs no GPU and no bridge.
 *
 * A file is recognised by its content; docs/files.md lists the formats. Paths are UTF-8, and "-" is
 * standard input. Bad input gives VIA_ERROR_FILE, and via_error_message() names the file, the place
 * and the cause. A reader serves one thread at a time; different readers are independent.
 * Otherwise the conventions in <viaduct/viaduct.h> apply. */
#ifndef VIADUCT_IO_H
#define VIADUCT_IO_H

#include <viaduct/format.h>

#if defined(_WIN32) && defined(VIA_BUILDING_IO)
#define VIA_IO_EXPORT __declspec(dllexport)
#else
#define VIA_IO_EXPORT VIA_EXPORT
#endif

VIA_BEGIN_C

#define VIA_READER_BATCH 4096 /* the most particles in a batch */
#define VIA_READER_UNKNOWN UINT64_MAX

typedef struct via_reader via_reader;

typedef enum via_decimal_mark {
    VIA_DECIMAL_INFER = 0,
    VIA_DECIMAL_POINT = 1,
    VIA_DECIMAL_COMMA = 2,
} via_decimal_mark;

/* What a column can be taken for. */
typedef enum via_role {
    VIA_ROLE_POSITION = 0, /* these three take three places each */
    VIA_ROLE_VELOCITY = 3,
    VIA_ROLE_COLOUR = 6,
    VIA_ROLE_MASS = 9,
    VIA_ROLE_SOFTENING = 10,
} via_role;

#define VIA_MAX_ROLES 32 /* places in an array of roles; the rest are for later releases */

typedef enum via_particle_kind {
    VIA_PARTICLE_OTHER = 0, /* or the format has no kinds */
    VIA_PARTICLE_GAS = 1,
    VIA_PARTICLE_DARK = 2,
    VIA_PARTICLE_STAR = 3,
} via_particle_kind;

/* A column of a file, or several that the file stores as one vector. */
typedef struct via_attribute {
    const char *name; /* UTF-8 and unique; "column4" for the fourth, if the file names none */
    via_scalar type;  /* in text, VIA_SCALAR_I64 becomes VIA_SCALAR_F64 once a batch needs it */
    uint32_t components;
    /* A column of words has VIA_SCALAR_U32 indices into `labels`, which grows with each batch. */
    const char *const *labels;
    uint32_t label_count;
    bool has_labels;
    uint8_t reserved[19];
} via_attribute;

typedef struct via_role_source {
    const char *name; /* such as "x" or "Coordinates[0]"; NULL if nothing has this role */
    uint32_t attribute;
    uint32_t component;
} via_role_source;

/* The current frame. The reader owns it and keeps it up to date; pointers in it are valid until the
 * next call on that reader. Later releases may add fields. */
typedef struct via_reader_info {
    const char *path;
    const char *format; /* such as "ply"; static storage */
    uint64_t frame;     /* from 0, across all files */
    uint64_t count;     /* with invalid ones, or VIA_READER_UNKNOWN before the end. Only a claim */
    uint64_t invalid;   /* left out so far: see via_reader_desc.complete */
    double time;        /* or the step's number; NaN if the file has neither */
    double full_colour; /* the value of full brightness; a later batch may change it */
    const via_attribute *attributes;
    const char *const *warnings; /* one line each; complete once the last batch has been read */
    uint32_t attribute_count;
    uint32_t warning_count;
    via_role_source roles[VIA_MAX_ROLES];
    bool geographic; /* the file's x and y are longitude and latitude, in degrees */
    bool fillable;   /* via_reader_fill accepts this frame: it is HDF5, LAZ, or LAS in a file */
} via_reader_info;

/* The reader owns it, until the next call on that reader. Later releases may add fields. */
typedef struct via_particle_batch {
    size_t count; /* 0 at the end of the frame */
    via_particle_kind kind;
    const double *roles[VIA_MAX_ROLES]; /* by via_role; zeros for a role that nothing has */
    const void *const *attributes;      /* each packed, in its own type; NULL if it is skipped */
} via_particle_batch;

typedef struct via_reader_desc {
    size_t struct_size;
    const char *const *paths; /* required. Their frames follow one another */
    size_t path_count;        /* default: 1 */
    const char *columns;      /* the position, as "X,Y" or "X,Y,Z": names, or numbers from 1 */
    uint64_t frame;           /* the one to start at, from 0 */
    /* Called after each batch read and each frame passed over, with a fraction that is negative if
     * it is unknown. Any status but VIA_OK ends the call with that status. */
    via_status (*progress)(void *user, double fraction);
    void *user;
    via_decimal_mark decimal;
    bool metres; /* a batch's roles give longitude and latitude as metres east and north */
    /* A bad position always leaves a particle out. With this, so does a mass or a velocity that
     * gravity could not use. */
    bool complete;
    bool reserved[2];
} via_reader_desc;

/* Reads enough of the frame to know its attributes and their roles.
 * Errors: VIA_ERROR_FILE, VIA_ERROR_OUT_OF_RANGE (the frame). */
VIA_IO_EXPORT via_status via_reader_open(const via_reader_desc *desc, via_reader **reader);

/* NULL is accepted. */
VIA_IO_EXPORT void via_reader_close(via_reader *reader);

/* The same address for the reader's whole life. */
VIA_IO_EXPORT const via_reader_info *via_reader_get_info(const via_reader *reader);

/* The frame's next valid particles, in the file's order. A frame with none is an error, unless it
 * is an empty frame of a trajectory. After a failure, only via_reader_seek, via_reader_get_info and
 * via_reader_close are of use. Errors: VIA_ERROR_FILE. */
VIA_IO_EXPORT via_status via_reader_next(via_reader *reader, const via_particle_batch **batch);

/* As via_reader_next, but faster for a whole frame: it writes as many particles as suits it
 * straight into `arrays`, one for each attribute, and gives no roles. `capacity` is at least
 * VIA_READER_BATCH. `count` is 0 at the end of the frame, which must be `fillable` and have no
 * attribute skipped. Errors: VIA_ERROR_FILE, VIA_ERROR_UNSUPPORTED. */
VIA_IO_EXPORT via_status via_reader_fill(via_reader *reader, void *const *arrays, size_t capacity,
                                         size_t *count);

/* Saves the work of decoding an attribute, for the rest of this frame. Its roles are still read.
 * Errors: VIA_ERROR_OUT_OF_RANGE. */
VIA_IO_EXPORT via_status via_reader_skip(via_reader *reader, uint32_t attribute);

/* Finds one component of an attribute: by name, in any letter case and without a unit in brackets;
 * as "name[2]"; or by its column's number, from 1. "mass" also finds the masses under another name.
 * The message lists the names. Errors: VIA_ERROR_NOT_FOUND. */
VIA_IO_EXPORT via_status via_reader_find(const via_reader *reader, const char *name,
                                         uint32_t *attribute, uint32_t *component);

/* One component of the latest batch, as its `count` doubles. Errors: VIA_ERROR_OUT_OF_RANGE. */
VIA_IO_EXPORT via_status via_reader_get_values(const via_reader *reader, uint32_t attribute,
                                               uint32_t component, double *values);

/* The first call passes over every file. The current frame is not disturbed, but may gain a
 * warning. Errors: VIA_ERROR_FILE. */
VIA_IO_EXPORT via_status via_reader_count_frames(via_reader *reader, uint64_t *count);

/* Starts any frame, or this one again. Errors: VIA_ERROR_FILE, VIA_ERROR_OUT_OF_RANGE. */
VIA_IO_EXPORT via_status via_reader_seek(via_reader *reader, uint64_t frame);

typedef struct via_numbers_desc {
    size_t struct_size;
    const char *path;   /* a text table or a .npy file; or else */
    const char *list;   /* the numbers themselves, such as "1, 2, 3" */
    const char *column; /* a name, or a number from 1; default: the only one that holds numbers */
    via_scalar type; /* from I32 to F64; default: the file's own, or the first of I64, U64 and F64
                        that holds every value */
    via_decimal_mark decimal;
    uint64_t max_labels; /* to keep, of the first rows */
} via_numbers_desc;

/* It owns all that it points to, until via_numbers_destroy. Later releases may add fields. */
typedef struct via_numbers {
    void *values; /* packed; the caller may overwrite them */
    uint64_t count;
    const char *const *warnings;
    uint32_t warning_count;
    via_scalar type;
    const char *name; /* of a table's column, or NULL */
    /* The first values' rows, by the table's first column of words, or else by its first column. */
    const char *const *labels;
    uint64_t label_count;
} via_numbers;

/* One column, whole. A value that does not fit the type is an error. Gaps and a total row are left
 * out, with a warning. Errors: VIA_ERROR_FILE; for a list, VIA_ERROR_INVALID_ARGUMENT. */
VIA_IO_EXPORT via_status via_numbers_read(const via_numbers_desc *desc, via_numbers **numbers);

/* NULL is accepted. */
VIA_IO_EXPORT void via_numbers_destroy(via_numbers *numbers);

VIA_END_C

#endif
