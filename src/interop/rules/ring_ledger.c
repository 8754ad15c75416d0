#include "interop/rules/ring_ledger.h"

#include "base/common.h"

static void set_role(const via_ring_ledger *ring, uint32_t slot, via_role role)
{
    for (uint32_t member = 0; member < ring->member_count; member++)
        via_ring_entry(ring, slot, member)->role = role;
}

void via_ring_ledger_init(via_ring_ledger *ring, via_ring_mode mode, via_entry *const *entries,
                          uint32_t slot_count, uint32_t member_count)
{
    *ring = (via_ring_ledger){
        .mode = mode,
        .slot_count = slot_count,
        .member_count = member_count,
        .writing = VIA_NO_SLOT,
        .shown = VIA_NO_SLOT,
    };

    for (uint32_t i = 0; i < slot_count * member_count; i++)
        ring->entries[i] = entries[i];
    for (uint32_t slot = 0; slot < slot_count; slot++)
        set_role(ring, slot, VIA_ROLE_SLOT);
}

static bool has_finished(const via_ring_ledger *ring, const via_ledger *ledger, uint32_t slot)
{
    for (uint32_t member = 0; member < ring->member_count; member++) {
        if (!via_ledger_finished(ledger, via_ring_entry(ring, slot, member)))
            return false;
    }
    return true;
}

static bool being_read(const via_ring_ledger *ring, const via_ledger *ledger, uint32_t slot)
{
    return ring->consumed[slot] && !has_finished(ring, ledger, slot);
}

static bool is_away(const via_ring_ledger *ring, uint32_t slot)
{
    return via_ring_entry(ring, slot, 0)->state == VIA_STATE_AWAY;
}

static via_status check_idle(const via_ring_ledger *ring, uint32_t slot)
{
    for (uint32_t member = 0; member < ring->member_count; member++)
        VIA_TRY(via_ledger_check_destroy(via_ring_entry(ring, slot, member), true));
    return VIA_OK;
}

static bool holds_unshown_frame(const via_ring_ledger *ring, uint32_t slot)
{
    return ring->frames[slot] >
           (ring->shown == VIA_NO_SLOT ? ring->given : ring->frames[ring->shown]);
}

static uint32_t newest_finished(const via_ring_ledger *ring, const via_ledger *ledger)
{
    uint32_t newest = VIA_NO_SLOT;
    for (uint32_t slot = 0; slot < ring->slot_count; slot++) {
        if (!holds_unshown_frame(ring, slot) || !has_finished(ring, ledger, slot))
            continue;
        if (newest == VIA_NO_SLOT || ring->frames[slot] > ring->frames[newest])
            newest = slot;
    }
    return newest;
}

/* A slot whose frame nobody will take, if there is one. Otherwise the one with the newest frame:
 * overwriting the oldest would let a producer that runs ahead keep every frame from finishing. */
static uint32_t slot_to_overwrite(const via_ring_ledger *ring, const via_ledger *ledger)
{
    uint32_t finished = newest_finished(ring, ledger);
    uint32_t newest = VIA_NO_SLOT;

    for (uint32_t slot = 0; slot < ring->slot_count; slot++) {
        if (slot == ring->shown || is_away(ring, slot) || being_read(ring, ledger, slot))
            continue;

        bool superseded = finished != VIA_NO_SLOT && ring->frames[slot] < ring->frames[finished];
        if (superseded || !holds_unshown_frame(ring, slot))
            return slot;
        if (newest == VIA_NO_SLOT || ring->frames[slot] > ring->frames[newest])
            newest = slot;
    }
    return newest;
}

via_status via_ring_ledger_plan_write(const via_ring_ledger *ring, const via_ledger *ledger,
                                      uint32_t *slot)
{
    if (ring->only_consumes)
        return VIA_ERROR_AWAY;
    if (ring->writing != VIA_NO_SLOT)
        return ring->acquired ? VIA_ERROR_ALREADY_TAKEN : VIA_ERROR_ALREADY_MAPPED;

    if (ring->mode == VIA_RING_LATEST) {
        *slot = slot_to_overwrite(ring, ledger);
        return *slot == VIA_NO_SLOT ? VIA_ERROR_RING_FULL : VIA_OK;
    }

    *slot = (uint32_t)(ring->published % ring->slot_count);
    uint64_t gone = ring->only_produces ? ring->given : ring->released;
    return ring->published - gone == ring->slot_count || is_away(ring, *slot) ? VIA_ERROR_RING_FULL
                                                                              : VIA_OK;
}

void via_ring_ledger_start_write(via_ring_ledger *ring, uint32_t slot, bool acquired)
{
    ring->writing = slot;
    ring->acquired = acquired;
    ring->frames[slot] = 0;
    ring->consumed[slot] = false;
    if (acquired)
        set_role(ring, slot, VIA_ROLE_TAKEN_SLOT);
}

via_status via_ring_ledger_check_end_write(const via_ring_ledger *ring, bool acquired)
{
    if (ring->writing == VIA_NO_SLOT || ring->acquired != acquired)
        return acquired ? VIA_ERROR_NOT_TAKEN : VIA_ERROR_NOT_MAPPED;
    return acquired ? check_idle(ring, ring->writing) : VIA_OK;
}

void via_ring_ledger_end_write(via_ring_ledger *ring, bool publish)
{
    if (publish)
        ring->frames[ring->writing] = ++ring->published;
    set_role(ring, ring->writing, VIA_ROLE_SLOT);
    ring->writing = VIA_NO_SLOT;
}

/* The consumer stays on its frame if moving on would leave the producer without a free slot. */
static uint32_t latest_to_show(const via_ring_ledger *ring, const via_ledger *ledger)
{
    uint32_t finished = newest_finished(ring, ledger);
    if (finished == VIA_NO_SLOT)
        return ring->shown;

    for (uint32_t slot = 0; slot < ring->slot_count; slot++) {
        if (slot != finished && !being_read(ring, ledger, slot))
            return finished;
    }
    return ring->shown;
}

via_status via_ring_ledger_take(via_ring_ledger *ring, const via_ledger *ledger, uint32_t *slot)
{
    if (ring->only_produces)
        return VIA_ERROR_AWAY;
    if (ring->taken)
        return VIA_ERROR_ALREADY_TAKEN;

    *slot = VIA_NO_SLOT;
    if (ring->mode == VIA_RING_LATEST)
        *slot = latest_to_show(ring, ledger);
    else if (ring->published > ring->released)
        *slot = (uint32_t)(ring->released % ring->slot_count);
    if (*slot == VIA_NO_SLOT || is_away(ring, *slot))
        return VIA_ERROR_RING_EMPTY;

    ring->shown = *slot;
    ring->taken = true;
    ring->consumed[*slot] = true;
    set_role(ring, *slot, VIA_ROLE_TAKEN_SLOT);
    return VIA_OK;
}

via_status via_ring_ledger_release(via_ring_ledger *ring)
{
    if (!ring->taken)
        return VIA_ERROR_NOT_TAKEN;
    VIA_TRY(check_idle(ring, ring->shown));

    ring->taken = false;
    ring->released = ring->frames[ring->shown];
    set_role(ring, ring->shown, VIA_ROLE_SLOT);
    return VIA_OK;
}

void via_ring_ledger_link(via_ring_ledger *ring, bool produces, bool sent)
{
    ring->only_produces = produces;
    ring->only_consumes = !produces;
    for (uint32_t slot = 0; slot < ring->slot_count; slot++)
        ring->entries[slot]->state = sent ? VIA_STATE_IDLE : VIA_STATE_AWAY;
}

/* A latest-wins producer keeps one slot, so that it never waits. */
static uint32_t frame_to_give(const via_ring_ledger *ring, const via_ledger *ledger, bool *later)
{
    uint32_t here = 0;
    for (uint32_t slot = 0; slot < ring->slot_count; slot++)
        here += !is_away(ring, slot);
    if (ring->published == ring->given || here < (ring->mode == VIA_RING_LATEST ? 2U : 1U))
        return VIA_NO_SLOT;

    uint32_t slot = (uint32_t)(ring->given % ring->slot_count);
    if (ring->mode == VIA_RING_LATEST)
        slot = newest_finished(ring, ledger);
    else if (!has_finished(ring, ledger, slot))
        slot = VIA_NO_SLOT;
    *later |= slot == VIA_NO_SLOT;
    return slot;
}

static bool is_spent(const via_ring_ledger *ring, uint32_t slot)
{
    if (ring->mode == VIA_RING_IN_ORDER)
        return ring->frames[slot] <= ring->released;
    return slot != ring->shown && (ring->frames[slot] == 0 || ring->frames[slot] < ring->published);
}

uint32_t via_ring_ledger_plan_give(const via_ring_ledger *ring, const via_ledger *ledger,
                                   bool *later)
{
    if (ring->only_produces)
        return frame_to_give(ring, ledger, later);

    for (uint32_t slot = 0; ring->only_consumes && slot < ring->slot_count; slot++) {
        if (is_away(ring, slot) || !is_spent(ring, slot))
            continue;
        if (has_finished(ring, ledger, slot))
            return slot;
        *later = true;
    }
    return VIA_NO_SLOT;
}

void via_ring_ledger_give(via_ring_ledger *ring, uint32_t slot)
{
    if (ring->only_produces)
        ring->given = ring->frames[slot];
    ring->frames[slot] = 0;
    ring->entries[slot]->state = VIA_STATE_AWAY;
}

bool via_ring_ledger_receive(via_ring_ledger *ring, uint32_t slot, uint64_t frame)
{
    if (ring->only_produces)
        return via_ledger_receive(ring->entries[slot]);

    bool in_place = ring->mode == VIA_RING_LATEST || (frame - 1) % ring->slot_count == slot;
    if (frame <= ring->released || !in_place || !via_ledger_receive(ring->entries[slot]))
        return false;
    ring->frames[slot] = frame;
    ring->published = frame > ring->published ? frame : ring->published;
    return true;
}
