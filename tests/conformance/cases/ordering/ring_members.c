/* Rings whose producer acquires its slot: those of several resources, and those that graphics
 * fills. */
#include "tests/conformance/cases/cases.h"
#include "tests/conformance/fixture/control.h"
#include "tests/conformance/fixture/image_steps.h"
#include "tests/conformance/fixture/steps.h"

#define FRAMES 60
#define PAUSE_US 2000
#define STALL 4
#define INVALID VIA_ERROR_INVALID_ARGUMENT

static via_status create_pair(fixture *fixture, via_ring_mode mode, via_ring *ring)
{
    via_ring_member members[] = {
        {.buffer = &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE, .label = "vertices")},
        {.buffer = &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE, .label = "indices")},
    };
    return fixture_ring(
        fixture, (via_ring_desc){.mode = mode, .members = members, .member_count = 2}, 0, ring);
}

/* Graphics copies both stamps of the taken frame. */
static via_status draw_pair(const fixture *fixture, via_ring ring, uint32_t place, uint64_t *frame)
{
    via_ring_slot slot;
    VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));
    renderer_copy copies[] = {stamp_copy(slot.members[0], 2 * place),
                              stamp_copy(slot.members[1], 2 * place + 1)};
    *frame = slot.frame;
    VIA_TRY(fixture->renderer->ops->copy(fixture->renderer, copies, 2));
    return via_ring_release(fixture->bridge, ring);
}

/* The members are written on two streams, one of which is slow. */
static via_status pairs_stay_together(fixture *fixture, via_ring_mode mode)
{
    via_ring ring;
    via_stream slow = NULL;
    uint64_t frames[FRAMES];
    VIA_TRY(create_pair(fixture, mode, &ring));
    VIA_TRY(fixture_stream(fixture, &slow));

    for (uint32_t place = 0; place < FRAMES; place++) {
        via_ring_slot slot;
        VIA_TRY(via_ring_acquire(fixture->bridge, ring, &slot));
        CHECK(slot.frame == place + 1 && slot.member_count == 2);
        VIA_TRY(kernel_stamp(fixture, fixture->stream, slot.members[0], place + 1, 0));
        VIA_TRY(kernel_stamp(fixture, slow, slot.members[1], place + 1, PAUSE_US));
        VIA_TRY(via_ring_publish(fixture->bridge, ring));

        bool caught_up = place % 8 == 0;
        VIA_TRY(caught_up ? via_bridge_wait(fixture->bridge)
                          : via_resource_wait(fixture->bridge, slot.members[0]));
        VIA_TRY(draw_pair(fixture, ring, place, &frames[place]));
        CHECK(frames[place] == place + 1 || (mode == VIA_RING_LATEST && !caught_up));
    }

    VIA_TRY(renderer_finish(fixture->renderer));
    for (size_t i = 0; i < 2 * VIA_COUNT(frames); i++)
        CHECK(host_buffer_stamps(fixture)[i] == frames[i / 2]);
    return VIA_OK;
}

static via_status members_pass_together(fixture *fixture)
{
    VIA_TRY(pairs_stay_together(fixture, VIA_RING_IN_ORDER));
    return pairs_stay_together(fixture, VIA_RING_LATEST);
}

/* Graphics stores the frame's number, which the host buffer has at that place. */
static via_status render(const fixture *fixture, via_ring ring, uint32_t stall)
{
    via_ring_slot slot;
    VIA_TRY(via_ring_acquire(fixture->bridge, ring, &slot));
    renderer_copy store = stamp_copy(slot.resource, (uint32_t)slot.frame);
    store.store = store.discard = store.copy_lane = true;
    store.stall = stall;
    VIA_TRY(renderer_do(fixture->renderer, store));
    return via_ring_publish(fixture->bridge, ring);
}

static via_status analyse(const fixture *fixture, via_ring ring, uint8_t *to, uint32_t pause_us,
                          uint64_t *frame)
{
    via_ring_slot slot;
    VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));
    *frame = slot.frame;
    VIA_TRY(kernel_fetch_stamp(fixture, fixture->stream, slot.resource, to, pause_us));
    return via_ring_release(fixture->bridge, ring);
}

static via_status start_camera(fixture *fixture, via_ring_mode mode, via_ring *ring, uint8_t **seen)
{
    VIA_TRY(renderer_finish(fixture->renderer));
    for (uint32_t frame = 0; frame <= 4 * FRAMES; frame++)
        host_buffer_stamps(fixture)[frame] = frame;
    VIA_TRY(fixture_memory(fixture, FRAMES * STAMP_SIZE, seen));
    return fixture_ring(fixture, (via_ring_desc){.mode = mode}, STAMP_SIZE, ring);
}

static via_status camera_frames_arrive(fixture *fixture, via_ring_mode mode)
{
    via_ring ring;
    uint8_t *seen = NULL;
    uint64_t frames[FRAMES];
    uint32_t stamps[FRAMES];
    uint64_t rendered = 0;
    VIA_TRY(start_camera(fixture, mode, &ring, &seen));

    for (uint32_t place = 0; place < FRAMES; place++) {
        for (uint32_t i = 0; i <= (mode == VIA_RING_LATEST ? place % 3 : 0); i++, rendered++)
            VIA_TRY(render(fixture, ring, place % 16 == 1));
        bool caught_up = place % 8 == 0;
        if (caught_up)
            VIA_TRY(via_bridge_wait(fixture->bridge));

        VIA_TRY(analyse(fixture, ring, seen + place * STAMP_SIZE, place % 5 ? 0 : PAUSE_US,
                        &frames[place]));
        CHECK(frames[place] == rendered ||
              (mode == VIA_RING_LATEST && !caught_up && frames[place] >= frames[place - 1]));
    }

    VIA_TRY(via_memory_read(fixture->bridge, seen, stamps, sizeof stamps, fixture->stream));
    for (uint32_t place = 0; place < FRAMES; place++)
        CHECK(stamps[place] == frames[place]);
    return VIA_OK;
}

static via_status graphics_produces(fixture *fixture)
{
    VIA_TRY(camera_frames_arrive(fixture, VIA_RING_IN_ORDER));
    return camera_frames_arrive(fixture, VIA_RING_LATEST);
}

static via_status race_to_consumer(fixture *fixture, race *race)
{
    via_ring ring;
    uint8_t *seen = NULL;
    uint64_t frame = 0;
    uint32_t stamp = 0;
    VIA_TRY(start_camera(fixture, VIA_RING_IN_ORDER, &ring, &seen));
    VIA_TRY(via_bridge_wait(fixture->bridge));
    VIA_TRY(render(fixture, ring, race->strength * STALL));

    control_drop_waits(fixture, race);
    via_status status = analyse(fixture, ring, seen, 0, &frame);
    control_restore_waits(fixture, race);

    VIA_TRY(VIA_FIRST_FAILURE(
        status, via_memory_read(fixture->bridge, seen, &stamp, sizeof stamp, fixture->stream)));
    race->stale = stamp != frame;
    return VIA_OK;
}

static via_status a_kernel_follows_the_camera(fixture *fixture)
{
    return control_race(fixture, race_to_consumer);
}

static via_status camera_spares_the_taken_frame(fixture *fixture)
{
    via_ring ring;
    via_ring_slot slot;
    uint8_t *seen = NULL;
    uint32_t stamp = 0;
    VIA_TRY(start_camera(fixture, VIA_RING_LATEST, &ring, &seen));
    VIA_TRY(render(fixture, ring, 0));
    VIA_TRY(via_bridge_wait(fixture->bridge));
    VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));

    for (uint32_t frame = 0; frame < FRAMES; frame++)
        VIA_TRY(render(fixture, ring, 0));
    VIA_TRY(kernel_fetch_stamp(fixture, fixture->stream, slot.resource, seen, 0));
    VIA_TRY(via_ring_release(fixture->bridge, ring));
    VIA_TRY(via_memory_read(fixture->bridge, seen, &stamp, sizeof stamp, fixture->stream));
    CHECK(stamp == 1);
    return VIA_OK;
}

static via_status colour_and_pose(fixture *fixture)
{
    via_ring ring;
    via_ring_slot slot;
    via_resource ahead;
    picture colour;
    via_ring_member members[] = {
        {.buffer = &VIA_DESC(via_buffer_desc, .size = STAMP_SIZE)},
        {.image = &VIA_DESC(via_image_desc, .width = 33, .height = 7)},
    };
    VIA_TRY(
        fixture_ring(fixture, (via_ring_desc){.members = members, .member_count = 2}, 0, &ring));

    for (uint32_t frame = 1; frame <= 4; frame++) {
        VIA_TRY(via_ring_acquire(fixture->bridge, ring, &slot));
        VIA_TRY(via_ring_get_member(fixture->bridge, ring, slot.index, 1, &ahead));
        VIA_TRY(picture_wrap(fixture, ahead, &colour));
        picture_randomise(fixture, &colour);
        VIA_TRY(picture_graphics_store(fixture, &colour));
        VIA_TRY(kernel_stamp(fixture, fixture->stream, slot.members[0], frame, 0));
        VIA_TRY(via_ring_publish(fixture->bridge, ring));

        VIA_TRY(via_ring_take(fixture->bridge, ring, &slot));
        CHECK(slot.members[1].id == ahead.id && slot.members[0].id == slot.resource.id);
        VIA_TRY(picture_kernel_expect(fixture, &colour));
        VIA_TRY(kernel_expect(fixture, slot.members[0], 0, &frame, STAMP_SIZE));
        VIA_TRY(via_ring_release(fixture->bridge, ring));
    }
    return VIA_OK;
}

static via_status acquire_misuse(fixture *fixture)
{
    via_bridge *bridge = fixture->bridge;
    via_ring ring;
    via_ring_slot slot;
    via_mapping mapped;
    VIA_TRY(create_pair(fixture, VIA_RING_IN_ORDER, &ring));
    REFUSED(INVALID, "via_ring_acquire", via_ring_map(bridge, ring, NULL, &mapped, NULL));
    REFUSED(INVALID, "no member 2", via_ring_get_member(bridge, ring, 0, 2, &slot.resource));
    REFUSED(VIA_ERROR_NOT_TAKEN, "via_ring_acquire", via_ring_publish(bridge, ring));

    VIA_TRY(via_ring_acquire(bridge, ring, &slot));
    via_resource indices = slot.members[1];
    REFUSED(VIA_ERROR_ALREADY_TAKEN, "via_ring_publish", via_ring_acquire(bridge, ring, &slot));
    REFUSED(VIA_ERROR_NOT_MAPPED, "'vertices'", via_ring_unmap(bridge, ring, NULL));
    REFUSED(VIA_ERROR_RING_SLOT, "'indices[0]'", via_resource_destroy(bridge, indices));

    VIA_TRY(via_map(bridge, &(via_access){indices, VIA_DISCARD}, 1, NULL, &mapped));
    REFUSED(VIA_ERROR_STILL_MAPPED, "via_unmap", via_ring_publish(bridge, ring));
    REFUSED(VIA_ERROR_STILL_MAPPED, "'indices[0]'", via_ring_destroy(bridge, ring));
    VIA_TRY(via_unmap(bridge, &indices, 1, NULL));
    VIA_TRY(renderer_hold(fixture->renderer, indices));
    REFUSED(VIA_ERROR_IN_GRAPHICS, "commit or cancel", via_ring_abandon(bridge, ring));
    VIA_TRY(renderer_let_go(fixture->renderer));

    VIA_TRY(via_ring_abandon(bridge, ring));
    REFUSED(VIA_ERROR_RING_EMPTY, "'vertices'", via_ring_take(bridge, ring, &slot));
    REFUSED(VIA_ERROR_RING_SLOT, "'indices[0]'", renderer_hold(fixture->renderer, indices));
    return VIA_OK;
}

/* The fixture fails a case that leaves a resource behind. */
static via_status bad_members(fixture *fixture)
{
    via_ring ring;
    via_buffer_desc word = VIA_DESC(via_buffer_desc, .size = STAMP_SIZE);
    via_ring_member members[VIA_MAX_RING_MEMBERS + 1] = {{.buffer = &word}};
    via_ring_desc desc = VIA_DESC(via_ring_desc, .members = members);
    REFUSED(INVALID, "member_count", via_ring_create(fixture->bridge, &desc, &ring));
    desc.member_count = VIA_COUNT(members);
    REFUSED(VIA_ERROR_LIMIT, "at most 16", via_ring_create(fixture->bridge, &desc, &ring));
    desc.member_count = 2;
    REFUSED(INVALID, "members[1]", via_ring_create(fixture->bridge, &desc, &ring));
    members[1].buffer = &VIA_DESC(via_buffer_desc, .label = "hollow");
    REFUSED(INVALID, "'hollow'", via_ring_create(fixture->bridge, &desc, &ring));
    desc.buffer = &word;
    REFUSED(INVALID, "either", via_ring_create(fixture->bridge, &desc, &ring));
    return VIA_OK;
}

const fixture_case ring_member_cases[] = {
    {"ring.members_pass_together", members_pass_together, ANY_PATH},
    {"ring.graphics_produces", graphics_produces, ANY_PATH},
    {"ring.a_kernel_follows_the_camera", a_kernel_follows_the_camera, NEEDS_OVERLAP},
    {"ring.camera_spares_the_taken_frame", camera_spares_the_taken_frame, ANY_PATH},
    {"ring.an_image_beside_a_buffer", colour_and_pose, ANY_PATH},
    {"ring.acquire_misuse", acquire_misuse, ANY_PATH},
    {"ring.bad_members", bad_members, ANY_PATH},
    {0},
};
