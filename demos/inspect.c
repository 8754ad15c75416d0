/* `viaduct inspect` */
#include "commands.h"
#include "console.h"
#include "files/particle_file.h"
#include "support/common.h"

#include <inttypes.h>
#include <math.h>

typedef struct summary {
    uint64_t count;
    double least[3];
    double most[3];
    double centroid[3]; /* the sum, until every particle is in */
    double mass;
} summary;

static void accumulate(void *user, const particle *particles, size_t count)
{
    summary *total = user;
    total->count += count;
    for (size_t i = 0; i < count; i++) {
        total->mass += particles[i].mass;
        for (int axis = 0; axis < 3; axis++) {
            double value = particles[i].position[axis];
            total->least[axis] = VIA_MIN(total->least[axis], value);
            total->most[axis] = VIA_MAX(total->most[axis], value);
            total->centroid[axis] += value;
        }
    }
}

static cJSON *summary_json(const particle_file *file, const summary *total)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "format", file->format);
    cJSON_AddNumberToObject(object, "count", (double)total->count);
    cJSON_AddNumberToObject(object, "invalid", (double)file->invalid);
    cJSON_AddItemToObject(object, "bbox_min", cJSON_CreateDoubleArray(total->least, 3));
    cJSON_AddItemToObject(object, "bbox_max", cJSON_CreateDoubleArray(total->most, 3));
    cJSON_AddItemToObject(object, "centroid", cJSON_CreateDoubleArray(total->centroid, 3));
    cJSON_AddNumberToObject(object, "total_mass", total->mass);
    return object;
}

static void print_vector(const char *name, const double vector[3])
{
    printf("%-11s %.9g %.9g %.9g\n", name, vector[0], vector[1], vector[2]);
}

static void print_summary(const particle_file *file, const summary *total)
{
    printf("%-11s %s\n%-11s %" PRIu64 "\n", "format", file->format, "count", total->count);
    if (file->invalid != 0)
        printf("%-11s %" PRIu64 " more have a NaN, an infinity or a negative mass\n", "invalid",
               file->invalid);
    print_vector("bbox_min", total->least);
    print_vector("bbox_max", total->most);
    print_vector("centroid", total->centroid);
    printf("%-11s %.9g\n", "total_mass", total->mass);
}

via_status command_inspect(const options *options)
{
    particle_file file;
    VIA_TRY(particle_file_open(options->file, &file));

    summary total = {
        .least = {INFINITY, INFINITY, INFINITY},
        .most = {-INFINITY, -INFINITY, -INFINITY},
    };
    via_status status = particle_file_read(&file, accumulate, &total);
    particle_file_close(&file);
    VIA_TRY(status);

    for (int axis = 0; axis < 3; axis++)
        total.centroid[axis] /= (double)total.count;
    if (options->json)
        return console_print_json(summary_json(&file, &total));
    print_summary(&file, &total);
    return VIA_OK;
}
