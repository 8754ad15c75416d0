#include "io/binary/snapshot_file.h"

#include "base/text.h"
#include "io/binary/container.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define MOST_DATASETS 1024

void io_snapshot_read_header(const hdf5_file *file, snapshot_header *header)
{
    double high_words[PARTICLE_TYPES] = {0};
    *header = (snapshot_header){.time = NAN};
    (void)io_hdf5_header_numbers(file, "Time", &header->time, 1);
    (void)io_hdf5_header_numbers(file, "NumFilesPerSnapshot", &header->files, 1);
    (void)io_hdf5_header_numbers(file, "MassTable", header->masses, PARTICLE_TYPES);
    (void)io_hdf5_header_numbers(file, "NumPart_Total", header->totals, PARTICLE_TYPES);
    (void)io_hdf5_header_numbers(file, "NumPart_Total_HighWord", high_words, PARTICLE_TYPES);
    header->has_counts =
        io_hdf5_header_numbers(file, "NumPart_ThisFile", header->counts, PARTICLE_TYPES);
    for (size_t type = 0; type < PARTICLE_TYPES; type++)
        header->totals[type] += header->totals[type] < 0x1p32 ? high_words[type] * 0x1p32 : 0;
}

const char *io_snapshot_dataset_name(const hdf5_dataset *dataset)
{
    const char *name = dataset->path + strcspn(dataset->path, "/") + 1;
    if (strcmp(name, "Mass") == 0 || strcmp(name, "DynamicalMasses") == 0)
        return "Masses";
    return strcmp(name, "Velocity") == 0 ? "Velocities" : name;
}

static herr_t add_name(hid_t group, const char *name, const H5L_info_t *info, void *names)
{
    (void)group, (void)info;
    bool added = ((string_list *)names)->count < MOST_DATASETS &&
                 io_strings_add(names, name, strlen(name), NULL) == VIA_OK;
    return added ? 0 : 1;
}

static via_status list_names(const hdf5_file *file, const char *path, string_list *names)
{
    hid_t group = H5Gopen2(file->id, path, file->groups);
    herr_t result =
        group < 0 ? -1 : H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_name, names);
    via_status status = result < 0 ? io_hdf5_fail(file, path) : VIA_OK;
    io_hdf5_release(group);
    if (result > 0)
        return SOURCE_FAIL(&file->named, "has more than %d datasets in %s, which is the limit",
                           MOST_DATASETS, path);
    return status;
}

static via_status open_datasets(const hdf5_file *file, const char *path, const string_list *names,
                                snapshot_group *group)
{
    group->datasets = calloc((size_t)names->count + 1, sizeof *group->datasets);
    if (!group->datasets)
        return VIA_NO_MEMORY("the datasets of a snapshot");

    for (uint32_t i = 0; i < names->count; i++) {
        char member[HDF5_NAME_SIZE];
        hdf5_dataset *dataset = &group->datasets[group->dataset_count++];
        VIA_FORMAT(member, "%s/%s", path, names->texts[i]);
        VIA_TRY(io_hdf5_dataset_open(file, member, dataset));
        if (dataset->id == 0 || strcmp(names->texts[i], "Coordinates") != 0)
            continue;
        if (dataset->width != 2 && dataset->width != 3)
            return SOURCE_FAIL(&file->named, "has %" PRIu64 " columns in %s; a position has 2 or 3",
                               dataset->width, member);
        group->count = dataset->rows;
    }
    return VIA_OK;
}

static via_status keep_rows(const io_frame *frame, const hdf5_file *file, snapshot_group *group)
{
    size_t kept = 0;
    double unpacked = 0;
    for (size_t i = 0; i < group->dataset_count; i++) {
        hdf5_dataset *dataset = &group->datasets[i];
        if (dataset->id != 0 && dataset->rows == group->count) {
            unpacked += dataset->unpacked;
            group->datasets[kept++] = *dataset;
            continue;
        }
        if (group->count != 0)
            io_frame_warn(frame, "has no numbers for each particle in %s, so it was left out",
                          dataset->path);
        io_hdf5_dataset_close(dataset);
    }
    group->dataset_count = kept;
    return io_container_check_growth(&file->named, unpacked, file->size);
}

via_status io_snapshot_group_open(const io_frame *frame, const hdf5_file *file,
                                  const snapshot_header *header, unsigned type,
                                  snapshot_group *group)
{
    char path[HDF5_NAME_SIZE];
    VIA_FORMAT(path, "PartType%u", type);
    htri_t exists = H5Lexists(file->id, path, file->groups);
    string_list names = {0};
    via_status status = exists < 0 ? io_hdf5_fail(file, path) : VIA_OK;
    if (exists > 0)
        status = list_names(file, path, &names);
    if (status == VIA_OK)
        status = open_datasets(file, path, &names, group);
    io_strings_destroy(&names);
    VIA_TRY(status);

    bool has_rows = false;
    for (size_t i = 0; i < group->dataset_count; i++)
        /* NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): there is one for each name */
        has_rows |= group->datasets[i].rows != 0;
    if (group->count == 0 && has_rows)
        io_frame_warn(frame, "has no Coordinates in %s, so that type was left out", path);
    else if (header->has_counts && header->counts[type] != (double)group->count)
        io_warn(frame->warnings, "%s holds %" PRIu64 " particles in %s, and its header counts %.0f",
                file->named.name, group->count, path, header->counts[type]);
    return keep_rows(frame, file, group);
}

void io_snapshot_group_close(snapshot_group *group)
{
    for (size_t i = 0; i < group->dataset_count; i++)
        io_hdf5_dataset_close(&group->datasets[i]);
    free(group->datasets);
    *group = (snapshot_group){0};
}
