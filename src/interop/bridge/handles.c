#include "interop/bridge/handles.h"

#include "base/common.h"
#include "interop/memory/host.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <string.h>

#define INDEX_BITS 20
#define INDEX_MASK ((1U << INDEX_BITS) - 1)
#define GENERATION_MASK ((1U << (VIA_OWNER_SHIFT - INDEX_BITS)) - 1)
#define LAST_OWNER ((1U << (64 - VIA_OWNER_SHIFT)) - 1)
#define FIRST_CAPACITY 64U

void via_handles_init(via_handles *handles)
{
    static atomic_uint bridges_made;
    *handles = (via_handles){.owner = atomic_fetch_add(&bridges_made, 1) % LAST_OWNER + 1};
}

void via_handles_destroy(via_handles *handles)
{
    via_free(handles->slots);
    *handles = (via_handles){0};
}

static via_status add_free_slot(via_handles *handles)
{
    if (handles->count > INDEX_MASK)
        return VIA_FAIL(VIA_ERROR_LIMIT, "a bridge holds at most %u handles", INDEX_MASK + 1);

    if (handles->count == handles->capacity) {
        uint32_t capacity = VIA_MAX(FIRST_CAPACITY, 2 * handles->capacity);
        via_handle_slot *slots = VIA_ALLOCATE(capacity, sizeof *slots);
        if (!slots)
            return VIA_NO_MEMORY("the handle table");
        if (handles->slots)
            memcpy(slots, handles->slots, handles->count * sizeof *slots);
        via_free(handles->slots);
        handles->slots = slots;
        handles->capacity = capacity;
    }

    handles->slots[handles->count] = (via_handle_slot){.generation = 1};
    handles->first_free = ++handles->count;
    return VIA_OK;
}

via_status via_handles_add(via_handles *handles, via_kind kind, void *object, uint64_t *id)
{
    if (handles->first_free == 0)
        VIA_TRY(add_free_slot(handles));

    uint32_t index = handles->first_free - 1;
    via_handle_slot *slot = &handles->slots[index];
    handles->first_free = slot->next_free;
    slot->object = object;
    slot->kind = kind;

    *id = handles->owner << VIA_OWNER_SHIFT | (uint64_t)slot->generation << INDEX_BITS | index;
    return VIA_OK;
}

via_status via_handles_find(const via_handles *handles, via_kind kind, uint64_t id, void **object)
{
    static const char *const nouns[] = {"",       "resource", "ring",   "semaphore",
                                        "module", "link",     "scanner"};
    const char *noun = nouns[kind];
    uint64_t owner = id >> VIA_OWNER_SHIFT;
    uint32_t generation = (uint32_t)(id >> INDEX_BITS) & GENERATION_MASK;
    uint32_t index = (uint32_t)id & INDEX_MASK;
    bool well_formed = owner != 0 && generation != 0;

    if (well_formed && owner != handles->owner)
        return VIA_FAIL(VIA_ERROR_FOREIGN_HANDLE,
                        "%s %#" PRIx64 " belongs to another bridge; use it with the bridge that "
                        "created it",
                        noun, id);

    const via_handle_slot *slot =
        well_formed && index < handles->count ? &handles->slots[index] : NULL;
    if (slot && generation < slot->generation)
        return VIA_FAIL(VIA_ERROR_STALE_HANDLE,
                        "%s %#" PRIx64 " has been destroyed; drop every copy of its handle", noun,
                        id);
    if (!slot || generation != slot->generation || slot->kind != kind)
        return VIA_FAIL(VIA_ERROR_INVALID_HANDLE,
                        "%#" PRIx64 " is not the handle of a %s; check that it was created", id,
                        noun);

    *object = slot->object;
    return VIA_OK;
}

void via_handles_remove(via_handles *handles, uint64_t id)
{
    uint32_t index = (uint32_t)id & INDEX_MASK;
    via_handle_slot *slot = &handles->slots[index];
    slot->object = NULL;
    slot->kind = VIA_KIND_FREE;

    /* A slot that has run out of generations is retired, so that no id comes round again. */
    if (++slot->generation > GENERATION_MASK)
        return;
    slot->next_free = handles->first_free;
    handles->first_free = index + 1;
}
