/* A buffer's bytes arrive whole, in both directions. */
#include "base/text.h"
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#define BATCH 64
#define BATCH_ITEM_SIZE ((size_t)52)

static const size_t sizes[] = {1, 3, 256, 4097, ((size_t)1 << 20) + 5};

static via_status starts_as_zeros(fixture *fixture)
{
    static const uint8_t zeros[4097];
    for (int round = 0; round < 4; round++) {
        /* Each buffer is filled, and the next one gets its memory from the pool. */
        via_resource buffer;
        uint8_t *dirt = NULL;
        VIA_TRY(fixture_buffer(fixture, sizeof zeros, &buffer));
        VIA_TRY(
            (round % 2 ? kernel_expect : graphics_expect)(fixture, buffer, 0, zeros, sizeof zeros));
        VIA_TRY(fixture_random_bytes(fixture, sizeof zeros, &dirt));
        VIA_TRY(graphics_store(fixture, buffer, 0, dirt, sizeof zeros));
        VIA_TRY(kernel_expect(fixture, buffer, 0, dirt, sizeof zeros));
        VIA_TRY(renderer_finish(fixture->renderer));
        VIA_TRY(via_resource_destroy(fixture->bridge, buffer));
        VIA_TRY(via_bridge_wait(fixture->bridge));
    }
    return VIA_OK;
}

static via_status reaches_graphics(fixture *fixture)
{
    for (size_t i = 0; i < VIA_COUNT(sizes); i++) {
        via_resource buffer;
        uint8_t *bytes = NULL;
        VIA_TRY(fixture_buffer(fixture, sizes[i], &buffer));
        VIA_TRY(fixture_random_bytes(fixture, sizes[i], &bytes));
        VIA_TRY(kernel_store(fixture, (via_access){buffer, VIA_DISCARD}, 0, bytes, sizes[i]));
        VIA_TRY(graphics_expect(fixture, buffer, 0, bytes, sizes[i]));
    }
    return VIA_OK;
}

static via_status reaches_kernels(fixture *fixture)
{
    for (size_t i = 0; i < VIA_COUNT(sizes); i++) {
        via_resource buffer;
        uint8_t *bytes = NULL;
        VIA_TRY(fixture_buffer(fixture, sizes[i], &buffer));
        VIA_TRY(fixture_random_bytes(fixture, sizes[i], &bytes));
        VIA_TRY(graphics_store(fixture, buffer, 0, bytes, sizes[i]));
        VIA_TRY(kernel_expect(fixture, buffer, 0, bytes, sizes[i]));
    }
    return VIA_OK;
}

/* The sides take turns to write one part each. */
static via_status keeps_what_is_not_written(fixture *fixture)
{
    const size_t part = 333;
    const size_t parts = 6;
    via_resource buffer;
    uint8_t *bytes = NULL;
    VIA_TRY(fixture_buffer(fixture, parts * part, &buffer));
    VIA_TRY(fixture_random_bytes(fixture, parts * part, &bytes));

    for (size_t at = 0; at < parts * part; at += 2 * part) {
        via_access access = {buffer, at == 0 ? VIA_READ_WRITE : VIA_WRITE};
        VIA_TRY(kernel_store(fixture, access, at, bytes + at, part));
        VIA_TRY(graphics_store(fixture, buffer, at + part, bytes + at + part, part));
    }
    VIA_TRY(kernel_expect(fixture, buffer, 0, bytes, parts * part));
    return graphics_expect(fixture, buffer, 0, bytes, parts * part);
}

static via_status batch_keeps_each_apart(fixture *fixture)
{
    uint8_t *bytes = NULL;
    via_resource buffers[BATCH];
    via_access accesses[BATCH];
    renderer_copy copies[BATCH];
    VIA_TRY(fixture_random_bytes(fixture, BATCH * BATCH_ITEM_SIZE, &bytes));
    for (size_t i = 0; i < BATCH; i++) {
        VIA_TRY(fixture_buffer(fixture, BATCH_ITEM_SIZE, &buffers[i]));
        accesses[i] = (via_access){buffers[i], VIA_DISCARD};
        copies[i] = (renderer_copy){buffers[i], 0, BATCH_ITEM_SIZE,
                                    .host_buffer_offset = i * BATCH_ITEM_SIZE};
    }

    via_mapping mapped[BATCH];
    VIA_TRY(via_map(fixture->bridge, accesses, BATCH, fixture->stream, mapped));
    for (size_t i = 0; i < BATCH; i++) {
        CHECK(mapped[i].size == BATCH_ITEM_SIZE);
        VIA_TRY(via_memory_write(fixture->bridge, mapped[i].pointer, bytes + i * BATCH_ITEM_SIZE,
                                 BATCH_ITEM_SIZE, fixture->stream));
    }
    VIA_TRY(via_unmap(fixture->bridge, buffers, BATCH, fixture->stream));

    VIA_TRY(fixture->renderer->ops->copy(fixture->renderer, copies, BATCH));
    VIA_TRY(renderer_finish(fixture->renderer));
    return fixture_compare(fixture->renderer->host_buffer, bytes, BATCH * BATCH_ITEM_SIZE,
                           "the batch");
}

static via_status ends_right_past(fixture *fixture, size_t boundary)
{
    const size_t span = 1000;
    via_resource buffer;
    uint8_t *bytes = NULL;
    VIA_TRY(fixture_buffer(fixture, boundary + span / 2, &buffer));
    VIA_TRY(fixture_random_bytes(fixture, 2 * span, &bytes));

    size_t offset = boundary - span / 2;
    VIA_TRY(kernel_store(fixture, (via_access){buffer, VIA_WRITE}, offset, bytes, span));
    VIA_TRY(graphics_expect(fixture, buffer, offset, bytes, span));
    VIA_TRY(graphics_store(fixture, buffer, offset, bytes + span, span));
    return kernel_expect(fixture, buffer, offset, bytes + span, span);
}

static via_status past_128_mebibytes(fixture *fixture)
{
    return ends_right_past(fixture, (size_t)128 << 20);
}

/* A driver may refuse such a size, but it must say so. */
static via_status past_gibibytes(fixture *fixture, size_t count)
{
    if (fixture->info->compute_memory < 4 * (count << 30))
        return fixture_skip(fixture, "there is too little memory");

    via_status status = ends_right_past(fixture, count << 30);
    char reason[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "the driver has no buffer so large: %s", via_error_message());
    return status == VIA_ERROR_OUT_OF_MEMORY || status == VIA_ERROR_LIMIT
               ? fixture_skip(fixture, reason)
               : status;
}

static via_status past_2_gibibytes(fixture *fixture)
{
    return past_gibibytes(fixture, 2);
}

static via_status past_4_gibibytes(fixture *fixture)
{
    return past_gibibytes(fixture, 4);
}

const fixture_case buffer_cases[] = {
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
