#include "errands.h"

#include "dispatch.h"

via_status kernel_move(const trial *trial, via_stream stream, via_move_job job)
{
    return VIA_DISPATCH(via_move, trial->bridge, &job, stream);
}

via_status errands_warm_up(trial *trial)
{
    uint8_t *memory = NULL;
    VIA_TRY(trial_memory(trial, STAMP_SIZE, &memory));
    VIA_TRY(kernel_move(trial, trial->stream,
                        (via_move_job){.to = memory, .size = STAMP_SIZE, .pause_us = 1}));
    return trial_tidy(trial);
}

/* The mapping, at `offset`, becomes the job's source if the access only reads. */
static via_status move_mapped(const trial *trial, via_stream stream, via_access access,
                              size_t offset, via_move_job job)
{
    via_mapping mapped;
    VIA_TRY(via_map(trial->bridge, &access, 1, stream, &mapped));
    if (access.intent == VIA_READ)
        job.from = (uint8_t *)mapped.pointer + offset;
    else
        job.to = (uint8_t *)mapped.pointer + offset;

    via_status status = kernel_move(trial, stream, job);
    return via_first_failure(status, via_unmap(trial->bridge, &access.resource, 1, stream));
}

via_status kernel_stamp(const trial *trial, via_stream stream, via_resource buffer, uint32_t stamp,
                        uint32_t pause_us)
{
    return move_mapped(trial, stream, (via_access){buffer, VIA_WRITE}, 0,
                       (via_move_job){.size = STAMP_SIZE, .stamp = stamp, .pause_us = pause_us});
}

via_status kernel_fetch_stamp(const trial *trial, via_stream stream, via_resource buffer,
                              uint8_t *to, uint32_t pause_us)
{
    return move_mapped(trial, stream, (via_access){buffer, VIA_READ}, 0,
                       (via_move_job){.to = to, .size = STAMP_SIZE, .pause_us = pause_us});
}

via_status kernel_store(trial *trial, via_access access, size_t offset, const void *bytes,
                        size_t size)
{
    uint8_t *memory = NULL;
    VIA_TRY(trial_memory(trial, size, &memory));
    VIA_TRY(via_memory_write(trial->bridge, memory, bytes, size, trial->stream));
    return move_mapped(trial, trial->stream, access, offset,
                       (via_move_job){.from = memory, .size = size});
}

via_status kernel_expect(trial *trial, via_resource buffer, size_t offset, const void *expected,
                         size_t size)
{
    uint8_t *memory = NULL;
    uint8_t *found = NULL;
    VIA_TRY(trial_random_bytes(trial, size, &found));
    VIA_TRY(trial_memory(trial, size, &memory));
    VIA_TRY(via_memory_write(trial->bridge, memory, found, size, trial->stream));

    VIA_TRY(move_mapped(trial, trial->stream, (via_access){buffer, VIA_READ}, offset,
                        (via_move_job){.to = memory, .size = size}));
    VIA_TRY(via_memory_read(trial->bridge, memory, found, size, trial->stream));
    return trial_compare(found, expected, size, "what a kernel read");
}

via_status graphics_store(trial *trial, via_resource buffer, size_t offset, const void *bytes,
                          size_t size)
{
    VIA_TRY(painter_finish(trial->painter));
    memcpy(trial->painter->tray, bytes, size);
    return painter_do(trial->painter, (painter_copy){buffer, offset, size, .store = true});
}

via_status graphics_expect(trial *trial, via_resource buffer, size_t offset, const void *expected,
                           size_t size)
{
    VIA_TRY(painter_finish(trial->painter));
    memset(trial->painter->tray, PAINTER_UNWRITTEN, size);

    VIA_TRY(painter_do(trial->painter,
                       (painter_copy){.resource = buffer, .offset = offset, .size = size}));
    VIA_TRY(painter_finish(trial->painter));
    return trial_compare(trial->painter->tray, expected, size, "what graphics read");
}

via_status tray_expect_counting(const trial *trial, uint32_t count)
{
    VIA_TRY(painter_finish(trial->painter));
    for (uint32_t place = 0; place < count; place++) {
        if (tray_stamps(trial)[place] != place + 1)
            return VIA_FAIL(VIA_ERROR_DRIVER, "graphics read the stamp %u in frame %u",
                            tray_stamps(trial)[place], place + 1);
    }
    return VIA_OK;
}
