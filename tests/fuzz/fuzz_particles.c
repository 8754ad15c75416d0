/* libFuzzer's way into every reader of particle files. */
#include "demos/files/particle_file.h"

#include <math.h>
#include <stdlib.h>

static via_status check_batch(void *user, const particle_file *file, const particle_batch *batch)
{
    (void)user;
    for (size_t i = 0; i < batch->count; i++) {
        if (!isfinite(batch->values[POSITION][i]) || file->taken > file->count)
            abort();
    }
    return VIA_OK;
}

/* A pipe has no size, so its header's claims go unchecked until it ends. */
static void read_all(const uint8_t *data, size_t size, bool as_pipe)
{
    particle_file file = {0};
    FILE *stream = fmemopen((void *)data, size, "rb");
    if (!stream)
        return;

    via_status status = source_adopt(stream, "input", as_pipe ? -1 : (int64_t)size, &file.source);
    if (status == VIA_OK)
        status = particle_file_start(&file);
    if (status == VIA_OK)
        status = particle_file_read(&file, check_batch, NULL);
    particle_file_close(&file);
    if (status != VIA_OK && status != VIA_ERROR_FILE)
        abort();
}

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_all(data, size, false);
    read_all(data, size, true);
    return 0;
}
