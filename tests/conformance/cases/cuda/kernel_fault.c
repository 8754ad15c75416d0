/* A kernel truly faults while graphics waits for it. That ends CUDA for the process. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/steps.h"

#define FRAMES_IN_FLIGHT 3
#define PAUSE_US 300000
#define UNMAPPED_ADDRESS 8

static via_status fault_under_a_frame(fixture *fixture)
{
    via_resource buffer;
    via_mapping mapped;
    via_move_job job = {.size = STAMP_SIZE, .pause_us = PAUSE_US};
    memcpy((void *)&job.to, &(uintptr_t){UNMAPPED_ADDRESS}, sizeof job.to);
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(
        via_map(fixture->bridge, &(via_access){buffer, VIA_WRITE}, 1, fixture->stream, &mapped));
    VIA_TRY(kernel_move(fixture, fixture->stream, job));
    VIA_TRY(via_unmap(fixture->bridge, &buffer, 1, fixture->stream));

    /* A use that waits on the host sees the fault itself. */
    via_status status = renderer_do(fixture->renderer, stamp_copy(buffer, 0));
    for (uint32_t frame = 1; status == VIA_OK && frame < FRAMES_IN_FLIGHT; frame++) {
        status = kernel_stamp(fixture, fixture->stream, buffer, frame, 0);
        if (status == VIA_OK)
            status = renderer_do(fixture->renderer, stamp_copy(buffer, 0));
    }
    return status == VIA_ERROR_DEVICE_LOST ? VIA_OK : status;
}

static via_status draw_a_frame(fixture *fixture)
{
    via_resource buffer;
    VIA_TRY(fixture_buffer(fixture, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(fixture, fixture->stream, buffer, 7, 0));
    return graphics_expect(fixture, buffer, 0, &(uint32_t){7}, STAMP_SIZE);
}

static via_status kernel_faults(fixture *parent)
{
    static fixture doomed;
    via_bridge_desc desc = parent->desc;

    via_status status =
        desc.api == VIA_API_OPENGL ? via_gl_headless_create(desc.device, &doomed.headless) : VIA_OK;
    if (status == VIA_OK)
        status = fixture_open(&desc, &doomed);
    parent->no_path = !doomed.bridge && fixture_path_is_absent(status);
    if (parent->no_path)
        return fixture_skip(parent, via_error_message());
    VIA_TRY(status);
    if (!parent->thorough) {
        VIA_TRY(fixture_close(&doomed));
        return fixture_skip(parent, "the driver logs a fault for the whole machine; use --long");
    }

    /* The renderer waits for its own work, and does not call the bridge. */
    parent->queue_stuck = desc.transport == VIA_TRANSPORT_REGISTERED;
    parent->tolerated = TOLERATE_FORCED_SIGNAL;
    VIA_TRY(fault_under_a_frame(&doomed));
    if (!parent->queue_stuck) {
        VIA_TRY(renderer_finish(doomed.renderer));
        renderer_destroy(doomed.renderer);
    }
    REFUSED(VIA_ERROR_DEVICE_LOST, "new process", via_bridge_wait(doomed.bridge));
    VIA_TRY(via_bridge_destroy(doomed.bridge));
    if (parent->queue_stuck)
        return VIA_OK;

    desc.compute = VIA_COMPUTE_CPU;
    desc.transport = VIA_TRANSPORT_STAGED;
    desc.semaphores = VIA_SEMAPHORES_DEFAULT;
    return fixture_elsewhere(parent, &desc, draw_a_frame);
}

const fixture_case kernel_fault_cases[] = {
    {"fault.a_kernel_faults", kernel_faults, NEEDS_CUDA | NEEDS_OWN_PROCESS},
    {0},
};
