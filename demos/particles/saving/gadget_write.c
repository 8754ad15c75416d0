/* The file is made in memory and then written as bytes, since HDF5 can neither write to a nameless
 * file nor close one cleanly on a full disk. */
#include "base/text.h"
#include "demos/particles/gravity/body_columns.h"
#include "demos/particles/saving/gadget.h"

#include <hdf5.h>

#include <stdlib.h>

#define IMAGE_INCREMENT (1 << 20)
#define GIGAYEAR 3.15576e16 /* seconds */
#define ROWS 16384          /* written at a time */

/* HDF5 fails any call on a failed handle, so one flag, tested at the end, is enough. */
typedef struct writer {
    const state *state;
    hid_t file;
    void *image;
    bool failed;
} writer;

typedef struct rows {
    double coordinates[ROWS][3];
    double velocities[ROWS][3];
    double masses[ROWS];
    uint64_t ids[ROWS];
    float offsets[ROWS][3];
    uint32_t colours[ROWS];
} rows;

via_status gadget_check_support(void)
{
    return VIA_OK;
}

bool gadget_is_thread_safe(void)
{
    hbool_t safe = false;
    return H5is_library_threadsafe(&safe) >= 0 && safe;
}

static void release(hid_t id)
{
    if (id > 0)
        (void)H5Idec_ref(id);
}

/* A `count` of 0 makes a scalar. */
static void put(writer *writer, hid_t group, const char *name, hid_t type, hsize_t count,
                const void *values)
{
    hid_t space = count != 0 ? H5Screate_simple(1, &count, NULL) : H5Screate(H5S_SCALAR);
    hid_t attribute = H5Acreate2(group, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
    writer->failed |= H5Awrite(attribute, type, values) < 0;
    release(attribute);
    release(space);
}

static void put_number(writer *writer, hid_t group, const char *name, double value)
{
    put(writer, group, name, H5T_NATIVE_DOUBLE, 0, &value);
}

static void put_whole(writer *writer, hid_t group, const char *name, int32_t value)
{
    put(writer, group, name, H5T_NATIVE_INT32, 0, &value);
}

static hid_t create_group(const writer *writer, const char *name)
{
    return H5Gcreate2(writer->file, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

/* In seconds. It comes from the units as they are stored, which a restart keeps to the last bit. */
static double time_unit(const double *in_si)
{
    return (100 * in_si[DIMENSION_LENGTH]) / (100 * in_si[DIMENSION_SPEED]);
}

static void write_header(writer *writer, const uint32_t counts[PARTICLE_TYPES])
{
    static const char *const flags[] = {"Flag_Sfr", "Flag_Cooling", "Flag_StellarAge",
                                        "Flag_Metals", "Flag_Feedback"};
    static const char *const zeros[] = {"Redshift", "BoxSize", "Omega0", "OmegaLambda"};
    hid_t group = create_group(writer, "Header");
    put(writer, group, "NumPart_ThisFile", H5T_NATIVE_UINT32, PARTICLE_TYPES, counts);
    put(writer, group, "NumPart_Total", H5T_NATIVE_UINT32, PARTICLE_TYPES, counts);
    put(writer, group, "NumPart_Total_HighWord", H5T_NATIVE_UINT32, PARTICLE_TYPES,
        (uint32_t[PARTICLE_TYPES]){0});
    put(writer, group, "MassTable", H5T_NATIVE_DOUBLE, PARTICLE_TYPES, (double[PARTICLE_TYPES]){0});
    put_number(writer, group, "Time", writer->state->clock.time);
    put_number(writer, group, "HubbleParam", 1);
    put_whole(writer, group, "NumFilesPerSnapshot", 1);
    put_whole(writer, group, "Flag_DoublePrecision", 1);
    for (size_t i = 0; i < VIA_COUNT(zeros); i++)
        put_number(writer, group, zeros[i], 0);
    for (size_t i = 0; i < VIA_COUNT(flags); i++)
        put_whole(writer, group, flags[i], 0);

    /* Without this, pynbody takes the time to be the age of a universe. */
    const double *in_si = writer->state->settings.units.in_si;
    if (in_si[DIMENSION_LENGTH] > 0)
        put_number(writer, group, "Time_GYR",
                   writer->state->clock.time * time_unit(in_si) / GIGAYEAR);
    release(group);
}

static void write_units(writer *writer)
{
    const double *in_si = writer->state->settings.units.in_si;
    if (in_si[DIMENSION_LENGTH] == 0)
        return;

    hid_t group = create_group(writer, "Units");
    put_number(writer, group, "UnitLength_in_cm", 100 * in_si[DIMENSION_LENGTH]);
    put_number(writer, group, "UnitMass_in_g", 1000 * in_si[DIMENSION_MASS]);
    put_number(writer, group, "UnitVelocity_in_cm_per_s", 100 * in_si[DIMENSION_SPEED]);
    put_number(writer, group, "UnitTime_in_s", time_unit(in_si));
    release(group);
}

static void write_settings(writer *writer)
{
    const gravity_settings *settings = &writer->state->settings;
    hid_t group = create_group(writer, "Viaduct");
    put_whole(writer, group, "FormatVersion", GADGET_FORMAT_VERSION);
    put(writer, group, "Step", H5T_NATIVE_UINT64, 0, &writer->state->clock.step);
    put_number(writer, group, "G", units_constant(&settings->units));
    put_number(writer, group, "Softening", settings->softening);
    put_number(writer, group, "TimeStep", settings->time_step);
    put_whole(writer, group, "Method", (int32_t)settings->method);
    put_number(writer, group, "Accuracy", settings->accuracy);
    put(writer, group, "Origin", H5T_NATIVE_DOUBLE, 3, settings->origin);
    put_number(writer, group, "LengthScale", settings->length_unit);
    put_number(writer, group, "MassScale", settings->mass_unit);
    release(group);
}

/* Takes the next bodies of a type, from `*next` on, and returns how many. */
static hsize_t gather_rows(const state *state, unsigned type, size_t *next, rows *rows)
{
    hsize_t count = 0;
    for (; *next < state->scene->count && count < ROWS; ++*next) {
        if (state->scene->particles[*next].type != type)
            continue;
        saved_body body = state_body(state, *next);
        memcpy(rows->coordinates[count], body.position, sizeof body.position);
        memcpy(rows->velocities[count], body.velocity, sizeof body.velocity);
        memcpy(rows->offsets[count], &state->vectors[*next], sizeof rows->offsets[0]);
        rows->masses[count] = body.mass;
        rows->ids[count] = body.id;
        rows->colours[count++] = state->scene->colours[*next];
    }
    return count;
}

typedef struct dataset {
    const char *name;
    hid_t type;
    int rank; /* 2 for three columns */
    const void *values;
    hid_t id;
} dataset;

static void write_rows(writer *writer, const dataset *dataset, hsize_t first, hsize_t count)
{
    hsize_t size[] = {count, 3};
    hid_t from = H5Screate_simple(dataset->rank, size, NULL);
    hid_t to = H5Dget_space(dataset->id);
    writer->failed |=
        H5Sselect_hyperslab(to, H5S_SELECT_SET, (hsize_t[]){first, 0}, NULL, size, NULL) < 0 ||
        H5Dwrite(dataset->id, dataset->type, from, to, H5P_DEFAULT, dataset->values) < 0;
    release(from);
    release(to);
}

static void write_type(writer *writer, unsigned type, hsize_t total, rows *rows)
{
    dataset datasets[] = {
        {"Coordinates", H5T_NATIVE_DOUBLE, 2, rows->coordinates, 0},
        {"Velocities", H5T_NATIVE_DOUBLE, 2, rows->velocities, 0},
        {"Masses", H5T_NATIVE_DOUBLE, 1, rows->masses, 0},
        {"ParticleIDs", H5T_NATIVE_UINT64, 1, rows->ids, 0},
        {COLUMN_OFFSET, H5T_NATIVE_FLOAT, 2, rows->offsets, 0},
        {COLUMN_COLOUR, H5T_NATIVE_UINT32, 1, rows->colours, 0},
    };
    dataset *end = datasets + VIA_COUNT(datasets);
    char name[16];
    VIA_FORMAT(name, "PartType%u", type);
    hid_t group = create_group(writer, name);

    /* Without times, the same state gives the same bytes. */
    hid_t creation = H5Pcreate(H5P_DATASET_CREATE);
    writer->failed |= H5Pset_obj_track_times(creation, false) < 0;
    for (dataset *one = datasets; one < end; one++) {
        hid_t space = H5Screate_simple(one->rank, (hsize_t[]){total, 3}, NULL);
        one->id =
            H5Dcreate2(group, one->name, one->type, space, H5P_DEFAULT, creation, H5P_DEFAULT);
        put_number(writer, one->id, "a_scaling", 0); /* neither comoving, nor divided by h */
        put_number(writer, one->id, "h_scaling", 0);
        release(space);
    }

    size_t next = 0;
    for (hsize_t first = 0; first < total && !writer->failed; first += ROWS) {
        hsize_t count = gather_rows(writer->state, type, &next, rows);
        for (const dataset *one = datasets; one < end; one++)
            write_rows(writer, one, first, count);
    }
    for (const dataset *one = datasets; one < end; one++)
        release(one->id);
    release(creation);
    release(group);
}

/* These four let the image outlive the file, which saves copying it. */
static void *grow_image(void *image, size_t size, H5FD_file_image_op_t operation, void *user)
{
    (void)operation;
    void *grown = realloc(image, size);
    if (grown)
        ((writer *)user)->image = grown;
    return grown;
}

static herr_t keep_image(void *image, H5FD_file_image_op_t operation, void *user)
{
    (void)image, (void)operation, (void)user;
    return 0;
}

static void *share_writer(void *user)
{
    return user;
}

static herr_t keep_writer(void *user)
{
    (void)user;
    return 0;
}

/* Returns the image's size. */
static size_t make_image(writer *writer, rows *rows)
{
    H5FD_file_image_callbacks_t callbacks = {.image_realloc = grow_image,
                                             .image_free = keep_image,
                                             .udata_copy = share_writer,
                                             .udata_free = keep_writer,
                                             .udata = writer};
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    if (H5Pset_fapl_core(access, IMAGE_INCREMENT, false) >= 0 &&
        H5Pset_file_image_callbacks(access, &callbacks) >= 0)
        writer->file = H5Fcreate("/viaduct/image/saving", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    release(access);

    const scene *scene = writer->state->scene;
    uint32_t counts[PARTICLE_TYPES] = {0};
    for (size_t i = 0; i < scene->count; i++)
        counts[scene->particles[i].type]++;
    write_header(writer, counts);
    write_units(writer);
    write_settings(writer);
    for (unsigned type = 0; type < PARTICLE_TYPES; type++) {
        if (counts[type] != 0)
            write_type(writer, type, counts[type], rows);
    }

    writer->failed |= H5Fflush(writer->file, H5F_SCOPE_LOCAL) < 0;
    int64_t size = H5Fget_file_image(writer->file, NULL, 0);
    writer->failed |= H5Fclose(writer->file) < 0 || size <= 0;
    return (size_t)size;
}

via_status gadget_write(const state *state, FILE *stream)
{
    writer writer = {.state = state, .file = H5I_INVALID_HID};
    rows *rows = malloc(sizeof *rows);
    if (!rows)
        return VIA_NO_MEMORY("a snapshot");

    size_t size = 0;
    H5E_BEGIN_TRY
    {
        size = make_image(&writer, rows);
    }
    H5E_END_TRY;
    if (!writer.failed)
        (void)fwrite(writer.image, 1, size, stream);
    free(writer.image);
    free(rows);
    return writer.failed ? VIA_NO_MEMORY("a snapshot, which HDF5 makes in memory") : VIA_OK;
}
