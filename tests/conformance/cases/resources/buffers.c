/* A buffer's bytes arrive whole, in both directions. */
#include "base/text.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#define BATCH 64
#define BATCH_ITEM_SIZE ((size_t)52)

static const size_t sizes[] = {1, 3, 256, 4097, ((size_t)1 << 20) + 5};

static via_status starts_as_zeros(trial *trial)
{
    static const uint8_t zeros[4097];
    for (int round = 0; round < 4; round++) {
        /* Each buffer dirties the memory that the next may be given. */
        via_resource buffer;
        uint8_t *dirt = NULL;
        VIA_TRY(trial_buffer(trial, sizeof zeros, &buffer));
        VIA_TRY(
            (round % 2 ? kernel_expect : graphics_expect)(trial, buffer, 0, zeros, sizeof zeros));
        VIA_TRY(trial_random_bytes(trial, sizeof zeros, &dirt));
        VIA_TRY(graphics_store(trial, buffer, 0, dirt, sizeof zeros));
        VIA_TRY(kernel_expect(trial, buffer, 0, dirt, sizeof zeros));
        VIA_TRY(trial_tidy(trial));
    }
    return VIA_OK;
}

static via_status reaches_graphics(trial *trial)
{
    for (size_t i = 0; i < VIA_COUNT(sizes); i++) {
        via_resource buffer;
        uint8_t *bytes = NULL;
        VIA_TRY(trial_buffer(trial, sizes[i], &buffer));
        VIA_TRY(trial_random_bytes(trial, sizes[i], &bytes));
        VIA_TRY(kernel_store(trial, (via_access){buffer, VIA_DISCARD}, 0, bytes, sizes[i]));
        VIA_TRY(graphics_expect(trial, buffer, 0, bytes, sizes[i]));
    }
    return VIA_OK;
}

static via_status reaches_kernels(trial *trial)
{
    for (size_t i = 0; i < VIA_COUNT(sizes); i++) {
        via_resource buffer;
        uint8_t *bytes = NULL;
        VIA_TRY(trial_buffer(trial, sizes[i], &buffer));
        VIA_TRY(trial_random_bytes(trial, sizes[i], &bytes));
        VIA_TRY(graphics_store(trial, buffer, 0, bytes, sizes[i]));
        VIA_TRY(kernel_expect(trial, buffer, 0, bytes, sizes[i]));
    }
    return VIA_OK;
}

/* The sides take turns to write one part each. */
static via_status keeps_what_is_not_written(trial *trial)
{
    const size_t part = 333;
    const size_t parts = 6;
    via_resource buffer;
    uint8_t *bytes = NULL;
    VIA_TRY(trial_buffer(trial, parts * part, &buffer));
    VIA_TRY(trial_random_bytes(trial, parts * part, &bytes));

    for (size_t at = 0; at < parts * part; at += 2 * part) {
        via_access access = {buffer, at == 0 ? VIA_READ_WRITE : VIA_WRITE};
        VIA_TRY(kernel_store(trial, access, at, bytes + at, part));
        VIA_TRY(graphics_store(trial, buffer, at + part, bytes + at + part, part));
    }
    VIA_TRY(kernel_expect(trial, buffer, 0, bytes, parts * part));
    return graphics_expect(trial, buffer, 0, bytes, parts * part);
}

static via_status batch_keeps_each_apart(trial *trial)
{
    uint8_t *bytes = NULL;
    via_resource buffers[BATCH];
    via_access accesses[BATCH];
    painter_copy copies[BATCH];
    VIA_TRY(trial_random_bytes(trial, BATCH * BATCH_ITEM_SIZE, &bytes));
    for (size_t i = 0; i < BATCH; i++) {
        VIA_TRY(trial_buffer(trial, BATCH_ITEM_SIZE, &buffers[i]));
        accesses[i] = (via_access){buffers[i], VIA_DISCARD};
        copies[i] =
            (painter_copy){buffers[i], 0, BATCH_ITEM_SIZE, .tray_offset = i * BATCH_ITEM_SIZE};
    }

    via_mapping mapped[BATCH];
    VIA_TRY(via_map(trial->bridge, accesses, BATCH, trial->stream, mapped));
    for (size_t i = 0; i < BATCH; i++) {
        CHECK(mapped[i].size == BATCH_ITEM_SIZE);
        VIA_TRY(via_memory_write(trial->bridge, mapped[i].pointer, bytes + i * BATCH_ITEM_SIZE,
                                 BATCH_ITEM_SIZE, trial->stream));
    }
    VIA_TRY(via_unmap(trial->bridge, buffers, BATCH, trial->stream));

    VIA_TRY(trial->painter->ops->copy(trial->painter, copies, BATCH));
    VIA_TRY(painter_finish(trial->painter));
    return trial_compare(trial->painter->tray, bytes, BATCH * BATCH_ITEM_SIZE, "the batch");
}

static via_status ends_right_past(trial *trial, size_t boundary)
{
    const size_t span = 1000;
    via_resource buffer;
    uint8_t *bytes = NULL;
    VIA_TRY(trial_buffer(trial, boundary + span / 2, &buffer));
    VIA_TRY(trial_random_bytes(trial, 2 * span, &bytes));

    size_t offset = boundary - span / 2;
    VIA_TRY(kernel_store(trial, (via_access){buffer, VIA_WRITE}, offset, bytes, span));
    VIA_TRY(graphics_expect(trial, buffer, offset, bytes, span));
    VIA_TRY(graphics_store(trial, buffer, offset, bytes + span, span));
    return kernel_expect(trial, buffer, offset, bytes + span, span);
}

static via_status past_128_mebibytes(trial *trial)
{
    return ends_right_past(trial, (size_t)128 << 20);
}

/* A driver may refuse such a size, but it must say so. */
static via_status past_gibibytes(trial *trial, size_t count)
{
    if (trial->info->compute_memory < 4 * (count << 30))
        return trial_skip(trial, "there is too little memory");

    via_status status = ends_right_past(trial, count << 30);
    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "the driver has no buffer so large: %s", via_error_message());
    return status == VIA_ERROR_OUT_OF_MEMORY || status == VIA_ERROR_LIMIT
               ? trial_skip(trial, reason)
               : status;
}

static via_status past_2_gibibytes(trial *trial)
{
    return past_gibibytes(trial, 2);
}

static via_status past_4_gibibytes(trial *trial)
{
    return past_gibibytes(trial, 4);
}

const trial_case buffer_cases[] = {
    {"buffer.starts_as_zeros", starts_as_zeros, ANY_PATH},
    {"buffer.reaches_graphics", reaches_graphics, ANY_PATH},
    {"buffer.reaches_kernels", reaches_kernels, ANY_PATH},
    {"buffer.keeps_what_is_not_written", keeps_what_is_not_written, ANY_PATH},
    {"buffer.batch_keeps_each_apart", batch_keeps_each_apart, ANY_PATH},
    {"buffer.past_128MiB", past_128_mebibytes, ANY_PATH},
    {"buffer.past_2GiB", past_2_gibibytes, NEEDS_GIBIBYTES},
    {"buffer.past_4GiB", past_4_gibibytes, NEEDS_GIBIBYTES},
    {0},
};
