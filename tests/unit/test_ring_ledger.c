/* A ring's choices, under seeded random timing of both sides, in both directions. */
#include "base/random.h"
#include "interop/rules/ring_ledger.h"
#include "tests/unit/unit.h"

#define MOST_MEMBERS 3
#define STEPS 20000

/* Each member has an executor of its own on each side, so they finish at different times. */
typedef struct executor {
    uint32_t timeline;
    uint64_t submitted;
} executor;

typedef struct member {
    via_entry entry;
    uint64_t frame;
    via_sync_point written;
    via_sync_point read;
} member;

typedef struct world {
    via_ledger ledger;
    via_ring_ledger ring;
    member members[VIA_MAX_RING_SLOTS][MOST_MEMBERS];
    executor producers[MOST_MEMBERS];
    executor consumers[MOST_MEMBERS];
    uint64_t produced;
    uint64_t shown;
    uint32_t shown_slot;
    uint32_t changes;
} world;

static bool is_latest(const world *world)
{
    return world->ring.mode == VIA_RING_LATEST;
}

static via_sync_point queue_work(executor *executor, member *member)
{
    member->entry.last = (via_sync_point){executor->timeline, ++executor->submitted};
    return member->entry.last;
}

/* The members of these two slots may be mapped and used, and no others. */
static void require_held(const world *world, uint32_t acquired, uint32_t taken)
{
    for (uint32_t slot = 0; slot < world->ring.slot_count; slot++) {
        for (uint32_t i = 0; i < world->ring.member_count; i++)
            assert_int_equal(world->members[slot][i].entry.role, slot == acquired || slot == taken
                                                                     ? VIA_ROLE_TAKEN_SLOT
                                                                     : VIA_ROLE_SLOT);
    }
}

static void produce(world *world, bool acquires, bool publishes)
{
    via_ring_ledger *ring = &world->ring;
    uint32_t slot = VIA_NO_SLOT;
    bool full = !is_latest(world) && world->produced - world->shown == ring->slot_count;
    assert_int_equal(via_ring_ledger_plan_write(ring, &world->ledger, &slot),
                     full ? VIA_ERROR_RING_FULL : VIA_OK);
    if (full)
        return;
    require(slot < ring->slot_count, "the producer has no slot");
    require(!is_latest(world) || slot != world->shown_slot, "the shown frame is overwritten");

    via_ring_ledger_start_write(ring, slot, acquires);
    require_held(world, acquires ? slot : VIA_NO_SLOT, VIA_NO_SLOT);
    for (uint32_t i = 0; i < ring->member_count; i++) {
        member *member = &world->members[slot][i];
        require(!is_latest(world) || via_ledger_reached(&world->ledger, member->read),
                "the producer waits for the consumer");
        member->frame = publishes ? world->produced + 1 : 0;
        member->written = queue_work(&world->producers[i], member);
    }

    assert_int_equal(via_ring_ledger_check_end_write(ring, !acquires),
                     acquires ? VIA_ERROR_NOT_MAPPED : VIA_ERROR_NOT_TAKEN);
    assert_int_equal(via_ring_ledger_check_end_write(ring, acquires), VIA_OK);
    via_ring_ledger_end_write(ring, publishes);
    world->produced += publishes;
}

static void consume(world *world)
{
    via_ring_ledger *ring = &world->ring;
    uint32_t slot = VIA_NO_SLOT;
    via_status status = via_ring_ledger_take(ring, &world->ledger, &slot);
    if (status == VIA_ERROR_RING_EMPTY && world->shown == (is_latest(world) ? 0 : world->produced))
        return;
    assert_int_equal(status, VIA_OK);
    require_held(world, VIA_NO_SLOT, slot);

    uint64_t frame = ring->frames[slot];
    assert_in_range(frame, world->shown + !is_latest(world),
                    is_latest(world) ? world->produced : world->shown + 1);
    for (uint32_t i = 0; i < ring->member_count; i++) {
        member *member = &world->members[slot][i];
        assert_int_equal(member->frame, frame);
        require(!is_latest(world) || via_ledger_reached(&world->ledger, member->written),
                "the consumer waits for the producer");
        member->read = queue_work(&world->consumers[i], member);
    }

    world->changes += frame != world->shown;
    world->shown = frame;
    world->shown_slot = slot;
    assert_int_equal(via_ring_ledger_release(ring), VIA_OK);
}

static void advance(world *world, const executor *executor, uint64_t step)
{
    uint64_t value =
        VIA_MIN(world->ledger.timelines[executor->timeline].reached + step, executor->submitted);
    via_ledger_observe(&world->ledger, (via_sync_point){executor->timeline, value});
}

static void start(world *world, via_ring_mode mode, uint32_t slots, uint32_t members,
                  bool from_graphics)
{
    *world = (struct world){.shown_slot = VIA_NO_SLOT};
    for (uint32_t i = 0; i < members; i++) {
        (from_graphics ? world->consumers : world->producers)[i].timeline =
            VIA_TIMELINE_STREAM + i * VIA_TIMELINE_KINDS;
        (from_graphics ? world->producers : world->consumers)[i].timeline =
            VIA_TIMELINE_QUEUE + i * VIA_TIMELINE_KINDS;
    }

    via_entry *entries[VIA_MAX_RING_SLOTS * MOST_MEMBERS];
    for (uint32_t slot = 0; slot < slots; slot++) {
        for (uint32_t i = 0; i < members; i++)
            entries[slot * members + i] = &world->members[slot][i].entry;
    }
    via_ring_ledger_init(&world->ring, mode, entries, slots, members);
}

static void run(world *world, uint64_t seed)
{
    uint32_t members = world->ring.member_count;
    require(members >= 1 && members <= MOST_MEMBERS, "the ring has %u members", members);
    for (int step = 0; step < STEPS; step++) {
        uint32_t choice = via_random_below(&seed, 2 + 2 * members);
        bool acquires = via_random_below(&seed, 2) != 0;
        if (choice == 0)
            produce(world, acquires, via_random_below(&seed, 8) != 0);
        else if (choice == 1)
            consume(world);
        else
            advance(world, &(choice % 2 ? world->producers : world->consumers)[choice / 2 - 1],
                    via_random_below(&seed, 5));
    }
    assert_true(world->changes > STEPS / 200);

    produce(world, true, true);
    for (uint32_t i = 0; i < members; i++) {
        advance(world, &world->producers[i], STEPS);
        advance(world, &world->consumers[i], STEPS);
    }
    for (uint32_t i = 0; i < (is_latest(world) ? 1 : world->ring.slot_count); i++)
        consume(world);
    assert_int_equal(world->shown, world->produced);
}

static void run_every_shape(via_ring_mode mode, uint32_t fewest_slots)
{
    static world world;
    for (uint32_t slots = fewest_slots; slots <= VIA_MAX_RING_SLOTS; slots++) {
        for (uint32_t shape = 0; shape < 2 * MOST_MEMBERS; shape++) {
            start(&world, mode, slots, 1 + shape / 2, shape % 2);
            run(&world, slots * 100 + shape);
        }
    }
}

static void neither_side_waits_and_whole_frames_only_advance(void **state)
{
    (void)state;
    run_every_shape(VIA_RING_LATEST, 3);
}

static void every_frame_is_taken_once_and_whole(void **state)
{
    (void)state;
    run_every_shape(VIA_RING_IN_ORDER, 1);
}

static void one_busy_member_keeps_its_slot(void **state)
{
    (void)state;
    static world world;
    uint32_t slot = VIA_NO_SLOT;
    start(&world, VIA_RING_IN_ORDER, 1, MOST_MEMBERS, false);
    via_entry *last = &world.members[0][MOST_MEMBERS - 1].entry;

    via_ring_ledger_start_write(&world.ring, 0, true);
    last->state = VIA_STATE_MAPPED;
    assert_int_equal(via_ring_ledger_check_end_write(&world.ring, true), VIA_ERROR_STILL_MAPPED);
    last->state = VIA_STATE_IDLE;
    via_ring_ledger_end_write(&world.ring, true);

    assert_int_equal(via_ring_ledger_take(&world.ring, &world.ledger, &slot), VIA_OK);
    last->state = VIA_STATE_IN_GRAPHICS;
    assert_int_equal(via_ring_ledger_release(&world.ring), VIA_ERROR_IN_GRAPHICS);
    require_held(&world, VIA_NO_SLOT, slot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_side_waits_and_whole_frames_only_advance),
        cmocka_unit_test(every_frame_is_taken_once_and_whole),
        cmocka_unit_test(one_busy_member_keeps_its_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
