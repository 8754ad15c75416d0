/* `viaduct inspect` */
#include "base/common.h"
#include "demos/app/console.h"
#include "demos/commands.h"
#include "demos/files/particle_file.h"

#include <inttypes.h>

typedef struct summary {
    uint64_t count;
    double first[3];
    double least[3];
    double most[3];
    double centroid[3]; /* the sum, until every particle is in */
    double mass;
} summary;

/* Sums are kept from the first particle, so that map coordinates lose no digits. */
static via_status accumulate(void *user, const particle_file *file, const particle_batch *batch)
{
    summary *total = user;
    console_progress("reading", particle_file_progress(file));
    for (size_t axis = 0; axis < 3; axis++) {
        const double *values = batch->values[POSITION + axis];
        if (total->count == 0)
            total->least[axis] = total->most[axis] = total->first[axis] = values[0];

        double least = total->least[axis];
        double most = total->most[axis];
        double sum = 0;
        for (size_t i = 0; i < batch->count; i++) {
            least = VIA_MIN(least, values[i]);
            most = VIA_MAX(most, values[i]);
            sum += values[i] - total->first[axis];
        }
        total->least[axis] = least;
        total->most[axis] = most;
        total->centroid[axis] += sum;
    }

    for (size_t i = 0; i < batch->count && file->has_masses; i++)
        total->mass += batch->values[MASS][i];
    total->count += batch->count;
    return VIA_OK;
}

static cJSON *summary_json(const particle_file *file, const summary *total)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "format", file->format->name);
    cJSON_AddNumberToObject(object, "count", (double)total->count);
    cJSON_AddNumberToObject(object, "invalid", (double)file->invalid);
    cJSON_AddItemToObject(object, "bbox_min", cJSON_CreateDoubleArray(total->least, 3));
    cJSON_AddItemToObject(object, "bbox_max", cJSON_CreateDoubleArray(total->most, 3));
    cJSON_AddItemToObject(object, "centroid", cJSON_CreateDoubleArray(total->centroid, 3));
    if (file->has_masses)
        cJSON_AddNumberToObject(object, "total_mass", total->mass);
    return object;
}

static void print_vector(const char *name, const double vector[3])
{
    printf("%-11s %.12g %.12g %.12g\n", name, vector[0], vector[1], vector[2]);
}

static void print_summary(const particle_file *file, const summary *total)
{
    printf("%-11s %s\n%-11s %" PRIu64 "\n", "format", file->format->name, "count", total->count);
    if (file->invalid != 0)
        printf("%-11s %" PRIu64 " more have a NaN, an infinity or a negative mass\n", "invalid",
               file->invalid);
    print_vector("bbox_min", total->least);
    print_vector("bbox_max", total->most);
    print_vector("centroid", total->centroid);
    if (file->has_masses)
        printf("%-11s %.12g\n", "total_mass", total->mass);
}

via_status command_inspect(const options *options)
{
    particle_file file;
    summary total = {0};
    via_status status = particle_file_open(options->file, (decimal_mark)options->decimal, &file);
    if (status == VIA_OK)
        status = particle_file_read(&file, accumulate, &total);
    console_end_progress();
    particle_file_close(&file);
    VIA_TRY(status);

    for (int axis = 0; axis < 3; axis++)
        total.centroid[axis] = total.first[axis] + total.centroid[axis] / (double)total.count;
    if (options->json)
        return console_print_json(summary_json(&file, &total));
    print_summary(&file, &total);
    return VIA_OK;
}
