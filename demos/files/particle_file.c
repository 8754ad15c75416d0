#include "files/particle_file.h"

#include "files/tipsy.h"
#include "support/common.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

static via_status read_header(particle_file *file)
{
    struct stat properties;
    if (fstat(fileno(file->stream), &properties) != 0)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s': %s", file->path, strerror(errno));
    if (S_ISDIR(properties.st_mode))
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s': it is a directory", file->path);

    file->size = S_ISREG(properties.st_mode) ? properties.st_size : -1;
    if (file->size == 0)
        return VIA_FAIL(VIA_ERROR_FILE, "'%s' is empty", file->path);
    VIA_TRY(tipsy_open(file));

    if (file->count == 0)
        return VIA_FAIL(VIA_ERROR_FILE, "'%s' holds no particles", file->path);
    return VIA_OK;
}

via_status particle_file_open(const char *path, particle_file *file)
{
    *file = (particle_file){.path = path, .stream = fopen(path, "rbe")};
    if (!file->stream)
        return VIA_FAIL(VIA_ERROR_FILE, "cannot read '%s': %s", path, strerror(errno));

    via_status status = read_header(file);
    if (status != VIA_OK)
        particle_file_close(file);
    return status;
}

void particle_file_close(particle_file *file)
{
    if (file->stream)
        (void)fclose(file->stream);
    file->stream = NULL;
}

static bool is_valid(const particle *particle)
{
    bool finite = isfinite(particle->mass);
    for (int axis = 0; axis < 3; axis++)
        finite = finite && isfinite(particle->position[axis]) && isfinite(particle->velocity[axis]);
    return finite && particle->mass >= 0;
}

via_status particle_file_read(particle_file *file, particle_visitor visit, void *user)
{
    particle batch[PARTICLE_BATCH];
    while (file->taken < file->count) {
        size_t count = 0;
        VIA_TRY(tipsy_read(file, batch, &count));
        file->taken += count;

        size_t valid = 0;
        for (size_t i = 0; i < count; i++) {
            if (is_valid(&batch[i]))
                batch[valid++] = batch[i];
        }
        file->invalid += count - valid;
        visit(user, batch, valid);
    }

    if (file->invalid == file->count)
        return VIA_FAIL(VIA_ERROR_FILE,
                        "every particle in '%s' has a NaN, an infinity or a negative mass",
                        file->path);
    return VIA_OK;
}
