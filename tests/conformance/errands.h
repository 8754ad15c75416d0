/* The steps that many cases take on the compute side and in graphics. */
#ifndef CONFORMANCE_ERRANDS_H
#define CONFORMANCE_ERRANDS_H

#include "move.h"
#include "trial.h"

#define STAMP_SIZE sizeof(uint32_t)

/* A kernel's first launch can wait for the whole device, which would hide a race. */
via_status errands_warm_up(trial *trial);

via_status kernel_move(const trial *trial, via_stream stream, via_move_job job);

/* Each maps the buffer, queues a kernel and unmaps it. `to` is compute memory. */
via_status kernel_stamp(const trial *trial, via_stream stream, via_resource buffer, uint32_t stamp,
                        uint32_t pause_us);
via_status kernel_fetch_stamp(const trial *trial, via_stream stream, via_resource buffer,
                              uint8_t *to, uint32_t pause_us);

/* A kernel writes or reads a range of a buffer. These wait. */
via_status kernel_store(trial *trial, via_access access, size_t offset, const void *bytes,
                        size_t size);
via_status kernel_expect(trial *trial, via_resource buffer, size_t offset, const void *expected,
                         size_t size);

/* Graphics does the same. */
via_status graphics_store(trial *trial, via_resource buffer, size_t offset, const void *bytes,
                          size_t size);
via_status graphics_expect(trial *trial, via_resource buffer, size_t offset, const void *expected,
                           size_t size);

/* Graphics copies a buffer's stamp to this place among the tray's stamps, and does not wait. */
static inline painter_copy stamp_copy(via_resource buffer, uint32_t place)
{
    return (painter_copy){
        .resource = buffer, .size = STAMP_SIZE, .tray_offset = place * STAMP_SIZE};
}

/* Waits for graphics. The first `count` stamps must then be 1, 2, 3 and so on. */
via_status tray_expect_counting(const trial *trial, uint32_t count);

static inline uint32_t *tray_stamps(const trial *trial)
{
    return (uint32_t *)trial->painter->tray;
}

#endif
