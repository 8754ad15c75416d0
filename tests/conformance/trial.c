#include "trial.h"

#include "errands.h"
#include "support/random.h"

#include <stdlib.h>

via_status trial_refused(via_status expected, const char *words, via_status status,
                         const char *call)
{
    if (status != expected)
        return VIA_FAIL(VIA_ERROR_DRIVER, "%s gave %s, not %s (%s)", call, via_status_name(status),
                        via_status_name(expected), status == VIA_OK ? "" : via_error_message());
    if (!strstr(via_error_message(), words))
        return VIA_FAIL(VIA_ERROR_DRIVER, "the message of %s lacks \"%s\": %s", call, words,
                        via_error_message());
    return VIA_OK;
}

via_status trial_skip(trial *trial, const char *reason)
{
    trial->skipped = true;
    return VIA_FAIL(VIA_ERROR_UNSUPPORTED, "%s", reason);
}

via_status trial_compare(const void *found, const void *expected, size_t size, const char *what)
{
    if (memcmp(found, expected, size) == 0)
        return VIA_OK;

    const uint8_t *ours = found;
    const uint8_t *theirs = expected;
    size_t at = 0;
    while (ours[at] == theirs[at])
        at++;
    return VIA_FAIL(VIA_ERROR_DRIVER, "%s: byte %zu of %zu is %#x, not %#x", what, at, size,
                    ours[at], theirs[at]);
}

via_status trial_open(const via_bridge_desc *desc, trial *trial)
{
    trial->desc = *desc;
    VIA_TRY(via_bridge_create(desc, &trial->bridge));
    trial->info = via_bridge_get_info(trial->bridge);
    trial->cuda = trial->info->compute == VIA_COMPUTE_CUDA;

    VIA_TRY(via_stream_create(trial->bridge, &trial->stream));
    VIA_TRY(painter_create(trial->bridge, &trial->painter));
    return errands_warm_up(trial);
}

via_status trial_close(trial *trial)
{
    via_status status = trial_tidy(trial);
    painter_destroy(trial->painter);
    trial->painter = NULL;
    status = via_first_failure(status, via_bridge_destroy(trial->bridge));
    via_egl_destroy(&trial->egl);
    return status;
}

via_status trial_apart(trial *parent, via_status (*body)(trial *apart))
{
    return trial_elsewhere(parent, &parent->desc, body);
}

via_status trial_elsewhere(trial *parent, const via_bridge_desc *desc,
                           via_status (*body)(trial *apart))
{
    uint8_t *room = NULL;
    VIA_TRY(trial_random_bytes(parent, sizeof(trial), &room));
    trial *apart = memset(room, 0, sizeof *apart);
    apart->parent = parent;
    apart->random = parent->random;

    VIA_TRY(trial_open(desc, apart));
    via_status status = body(apart);
    parent->skipped = apart->skipped;
    return status == VIA_OK || apart->skipped ? via_first_failure(status, trial_close(apart))
                                              : status;
}

static via_status release(const trial *trial, trial_kept kept)
{
    switch (kept.kind) {
    case KEPT_RESOURCE:
        return via_resource_destroy(trial->bridge, (via_resource){kept.id});
    case KEPT_RING:
        return via_ring_destroy(trial->bridge, (via_ring){kept.id});
    case KEPT_STREAM:
        return via_stream_destroy(trial->bridge, kept.pointer);
    case KEPT_MEMORY:
        return via_memory_destroy(trial->bridge, kept.pointer, trial->stream);
    case KEPT_BYTES:
        break;
    }
    free(kept.pointer);
    return VIA_OK;
}

via_status trial_tidy(trial *trial)
{
    if (trial->painter)
        VIA_TRY(painter_finish(trial->painter));
    if (trial->bridge)
        VIA_TRY(via_bridge_wait(trial->bridge));

    /* A case may have destroyed a handle, or the whole bridge, itself. */
    while (trial->kept_count > 0) {
        trial_kept kept = trial->kept[--trial->kept_count];
        via_status status =
            trial->bridge || kept.kind == KEPT_BYTES ? release(trial, kept) : VIA_OK;
        if (status != VIA_ERROR_STALE_HANDLE)
            VIA_TRY(status);
    }

    via_counters counters = trial_counters(trial);
    CHECK(counters.live_resources == 0 && counters.deferred_resources == 0);
    return VIA_OK;
}

static via_status keep(trial *trial, trial_kept kept)
{
    if (trial->kept_count == TRIAL_MOST_KEPT) {
        (void)release(trial, kept);
        return VIA_FAIL(VIA_ERROR_LIMIT, "a case keeps at most %d things", TRIAL_MOST_KEPT);
    }
    trial->kept[trial->kept_count++] = kept;
    return VIA_OK;
}

via_status trial_random_bytes(trial *trial, size_t size, uint8_t **bytes)
{
    size_t count = size / sizeof(uint64_t) + 1;
    uint64_t *words = malloc(count * sizeof *words);
    if (!words)
        return VIA_NO_MEMORY("a case's data");
    for (size_t i = 0; i < count; i++)
        words[i] = via_random_bits(&trial->random);

    *bytes = (uint8_t *)words;
    return keep(trial, (trial_kept){KEPT_BYTES, words, 0});
}

via_status trial_keep(trial *trial, via_resource resource)
{
    return keep(trial, (trial_kept){KEPT_RESOURCE, NULL, resource.id});
}

via_status trial_buffer(trial *trial, size_t size, via_resource *buffer)
{
    VIA_TRY(via_buffer_create(
        trial->bridge, &VIA_DESC(via_buffer_desc, .size = size, .label = "specimen"), buffer));
    return trial_keep(trial, *buffer);
}

via_status trial_ring(trial *trial, via_ring_desc desc, size_t slot_size, via_ring *ring)
{
    via_buffer_desc slot = VIA_DESC(via_buffer_desc, .size = slot_size, .label = "specimen");
    desc.struct_size = sizeof desc;
    desc.buffer = &slot;
    VIA_TRY(via_ring_create(trial->bridge, &desc, ring));
    return keep(trial, (trial_kept){KEPT_RING, NULL, ring->id});
}

via_status trial_stream(trial *trial, via_stream *stream)
{
    VIA_TRY(via_stream_create(trial->bridge, stream));
    return keep(trial, (trial_kept){KEPT_STREAM, *stream, 0});
}

via_status trial_memory(trial *trial, size_t size, uint8_t **memory)
{
    void *created = NULL;
    VIA_TRY(via_memory_create(trial->bridge, size, &created));
    *memory = created;
    return keep(trial, (trial_kept){KEPT_MEMORY, created, 0});
}

bool trial_is_software(const trial *trial)
{
    return !trial->cuda && strstr(trial->info->graphics_device, "llvmpipe");
}

via_counters trial_counters(const trial *trial)
{
    via_counters counters = {.struct_size = sizeof counters};
    if (trial->bridge)
        (void)via_bridge_get_counters(trial->bridge, &counters);
    return counters;
}
