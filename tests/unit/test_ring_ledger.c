/* A latest-wins ring's choices, under seeded random timing of both sides. */
#include "base/random.h"
#include "interop/rules/ring_ledger.h"
#include "tests/unit/unit.h"

#define STREAM_TIMELINE 1
#define QUEUE_TIMELINE VIA_COMPUTE_TIMELINES
#define STEPS 20000

typedef struct world {
    via_ledger ledger;
    via_ring_ledger ring;
    via_entry entries[VIA_MAX_RING_SLOTS];
    uint64_t contents[VIA_MAX_RING_SLOTS];
    uint64_t produced; /* frame n ends at the stream's sync point n */
    uint64_t draws;
    uint64_t shown;
    uint32_t changes;
} world;

static void produce(world *world)
{
    uint32_t slot = VIA_NO_SLOT;
    assert_int_equal(via_ring_ledger_plan_map(&world->ring, &world->ledger, &slot), VIA_OK);
    require(slot < world->ring.slot_count, "the producer has no slot");

    via_sync_point last = world->entries[slot].last;
    assert_true(last.timeline != QUEUE_TIMELINE || via_ledger_reached(&world->ledger, last));
    assert_true(world->shown == 0 || world->contents[slot] != world->shown);

    via_ring_ledger_map(&world->ring, slot);
    via_ring_ledger_unmap(&world->ring);
    world->contents[slot] = ++world->produced;
    world->entries[slot].last = (via_sync_point){STREAM_TIMELINE, world->produced};
}

static void consume(world *world)
{
    uint32_t slot = VIA_NO_SLOT;
    via_status status = via_ring_ledger_take(&world->ring, &world->ledger, &slot);
    if (status == VIA_ERROR_RING_EMPTY && world->shown == 0)
        return;
    assert_int_equal(status, VIA_OK);

    uint64_t frame = world->contents[slot];
    assert_int_equal(world->ring.frames[slot], frame);
    assert_in_range(frame, world->shown, world->ledger.timelines[STREAM_TIMELINE].reached);
    world->changes += frame != world->shown;
    world->shown = frame;
    world->entries[slot].last = (via_sync_point){QUEUE_TIMELINE, ++world->draws};
    assert_int_equal(via_ring_ledger_release(&world->ring), VIA_OK);
}

static void advance(world *world, uint32_t timeline, uint64_t limit, uint64_t step)
{
    uint64_t value = VIA_MIN(world->ledger.timelines[timeline].reached + step, limit);
    via_ledger_observe(&world->ledger, (via_sync_point){timeline, value});
}

static void run(uint32_t slots, uint64_t seed)
{
    world world = {0};
    via_entry *entries[VIA_MAX_RING_SLOTS];
    for (uint32_t slot = 0; slot < slots; slot++)
        entries[slot] = &world.entries[slot];
    via_ring_ledger_init(&world.ring, VIA_RING_LATEST, entries, slots);

    for (int step = 0; step < STEPS; step++) {
        uint32_t choice = via_random_below(&seed, 4);
        if (choice == 0)
            produce(&world);
        else if (choice == 1)
            consume(&world);
        else if (choice == 2)
            advance(&world, STREAM_TIMELINE, world.produced, via_random_below(&seed, 5));
        else
            advance(&world, QUEUE_TIMELINE, world.draws, via_random_below(&seed, 5));
    }
    assert_true(world.changes > STEPS / 50);

    advance(&world, STREAM_TIMELINE, world.produced, STEPS);
    advance(&world, QUEUE_TIMELINE, world.draws, STEPS);
    consume(&world);
    assert_int_equal(world.shown, world.produced);
}

static void neither_side_waits_and_frames_only_advance(void **state)
{
    (void)state;
    for (uint32_t slots = 3; slots <= VIA_MAX_RING_SLOTS; slots++)
        run(slots, slots);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neither_side_waits_and_frames_only_advance),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
