/* Creation and destruction, while work is running too. */
#include "cases.h"
#include "errands.h"

#include <dirent.h>
#include <fcntl.h>
#include <unistd.h>

#define LONG_PAUSE_US 300000
#define SHORT_LIMIT_MS 1500
#define RESIZES 40
#define BYSTANDERS 8

static via_status destroy_during_a_kernel(trial *trial)
{
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, 1, LONG_PAUSE_US));
    VIA_TRY(via_resource_destroy(trial->bridge, buffer));
    CHECK(trial_counters(trial).deferred_resources == 1);

    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(via_bridge_wait(trial->bridge));
    CHECK(trial_counters(trial).deferred_resources == 0);
    return graphics_expect(trial, buffer, 0, &(uint32_t){0}, STAMP_SIZE);
}

static via_status resize_every_frame(trial *trial)
{
    trial->tolerated = trial->cuda ? TOLERATE_BUFFER_IN_USE : NULL;

    for (uint32_t frame = 0; frame < RESIZES; frame++) {
        via_resource buffer;
        VIA_TRY(trial_buffer(trial, STAMP_SIZE + (size_t)frame * 4099, &buffer));
        VIA_TRY(kernel_stamp(trial, trial->stream, buffer, frame + 1, 1000));
        VIA_TRY(painter_do(trial->painter, stamp_copy(buffer, frame)));
        VIA_TRY(via_resource_destroy(trial->bridge, buffer));
    }

    return tray_expect_counting(trial, RESIZES);
}

static int count_open_files(void)
{
    int count = 0;
    DIR *folder = opendir("/proc/self/fd");
    while (folder && readdir(folder))
        count++;
    if (folder)
        (void)closedir(folder);
    return count;
}

/* The bystanders get the numbers that the imports freed, so a second close would hit them. */
static via_status cycle_beside_open_files(trial *trial)
{
    via_resource buffer;
    int bystanders[BYSTANDERS];
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    for (size_t i = 0; i < BYSTANDERS; i++)
        bystanders[i] = open("/dev/null", O_RDONLY | O_CLOEXEC);

    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, 1, 0));
    VIA_TRY(graphics_expect(trial, buffer, 0, &(uint32_t){1}, STAMP_SIZE));
    VIA_TRY(trial_tidy(trial));
    for (size_t i = 0; i < BYSTANDERS; i++)
        CHECK(close(bystanders[i]) == 0);
    return VIA_OK;
}

static via_status resources_return_their_files(trial *trial)
{
    VIA_TRY(cycle_beside_open_files(trial));
    int before = count_open_files();
    for (int round = 0; round < RESIZES; round++)
        VIA_TRY(cycle_beside_open_files(trial));
    CHECK(before > 0 && count_open_files() == before);
    return VIA_OK;
}

static via_status leave_everything_running(trial *trial)
{
    via_resource buffer;
    via_ring ring;
    uint8_t *memory = NULL;
    VIA_TRY(trial_memory(trial, STAMP_SIZE, &memory));
    VIA_TRY(trial_ring(trial, (via_ring_desc){0}, STAMP_SIZE, &ring));
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    painter_destroy(trial->painter);
    trial->painter = NULL;

    VIA_TRY(kernel_fetch_stamp(trial, trial->stream, buffer, memory, LONG_PAUSE_US / 10));
    VIA_TRY(via_bridge_destroy(trial->bridge));
    trial->bridge = NULL;
    return VIA_OK;
}

static via_status bridge_frees_what_is_left(trial *trial)
{
    VIA_TRY(trial_apart(trial, 0, leave_everything_running));
    int before = count_open_files();
    VIA_TRY(trial_apart(trial, 0, leave_everything_running));
    CHECK(count_open_files() == before);
    return VIA_OK;
}

static via_status outlast_the_limit(trial *trial)
{
    via_resource buffer;
    VIA_TRY(trial_buffer(trial, STAMP_SIZE, &buffer));
    VIA_TRY(kernel_stamp(trial, trial->stream, buffer, 1, SHORT_LIMIT_MS * 1300));
    REFUSED(VIA_ERROR_TIMEOUT, "compute timeline", via_bridge_wait(trial->bridge));
    return graphics_expect(trial, buffer, 0, &(uint32_t){1}, STAMP_SIZE);
}

static via_status timeout_is_not_fatal(trial *trial)
{
    return trial_apart(trial, SHORT_LIMIT_MS, outlast_the_limit);
}

const trial_case lifetime_cases[] = {
    {"lifetime.destroy_during_a_kernel", destroy_during_a_kernel, ANY_PATH},
    {"lifetime.resize_every_frame", resize_every_frame, ANY_PATH},
    {"lifetime.resources_return_their_files", resources_return_their_files, ANY_PATH},
    {"lifetime.bridge_frees_what_is_left", bridge_frees_what_is_left, ANY_PATH},
    {"lifetime.timeout_is_not_fatal", timeout_is_not_fatal, ANY_PATH},
    {0},
};
