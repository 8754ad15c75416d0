#include "interop/resources/deferred.h"

#include "interop/bridge/timelines.h"

via_resource_state *via_deferred_resource(via_deferral *deferral)
{
    return VIA_CONTAINER_OF(deferral, via_resource_state, deferral);
}

static via_resource_state *resource_of(via_hash_link *link)
{
    return link ? VIA_CONTAINER_OF(link, via_resource_state, deferral.by_handle) : NULL;
}

/* Merges two skew heaps. */
static via_deferral *merge(via_deferral *one, via_deferral *other)
{
    via_deferral *root = NULL;
    via_deferral **place = &root;
    while (one && other) {
        via_deferral *earlier = one->awaited.value <= other->awaited.value ? one : other;
        other = earlier == one ? other : one;
        one = earlier->right;

        *place = earlier;
        earlier->right = earlier->left;
        place = &earlier->left;
    }
    *place = one ? one : other;
    return root;
}

/* Puts `heap`, which may be empty, in the place of the one that `next` came after. */
static void replace_heap(via_deferral **place, via_deferral *heap, via_deferral *next)
{
    *place = heap ? heap : next;
    if (heap)
        heap->next = next;
}

static void push(via_deferred *deferred, via_deferral *deferral)
{
    via_deferral **place = &deferred->heaps;
    while (*place && (*place)->awaited.timeline != deferral->awaited.timeline)
        place = &(*place)->next;

    deferral->left = deferral->right = NULL;
    via_deferral *next = *place ? (*place)->next : NULL;
    replace_heap(place, merge(*place, deferral), next);
}

void via_deferred_add(via_bridge *bridge, via_resource_state *resource)
{
    resource->deferral.awaited = via_ledger_unfinished(&bridge->ledger, &resource->entry);
    push(&bridge->deferred, &resource->deferral);
    via_hash_add(&bridge->deferred.by_handle, &resource->deferral.by_handle, resource->handle.id);
    bridge->counters.deferred_resources++;
}

via_resource_state *via_deferred_find(via_bridge *bridge, via_resource handle)
{
    return resource_of(via_hash_find(&bridge->deferred.by_handle, handle.id));
}

via_resource_state *via_deferred_next(via_bridge *bridge, const via_resource_state *resource)
{
    return resource_of(via_hash_next(&bridge->deferred.by_handle,
                                     resource ? &resource->deferral.by_handle : NULL));
}

via_status via_deferred_take(via_bridge *bridge, bool all, via_deferral **taken)
{
    via_deferral **place = &bridge->deferred.heaps;
    while (*place) {
        via_deferral *root = *place;
        bool finished = all;
        if (!all)
            VIA_TRY(via_timelines_query(bridge, root->awaited, &finished));
        if (!finished) {
            place = &root->next;
            continue;
        }

        /* After shared reads there may be more to wait for, in a heap that has been passed. */
        replace_heap(place, merge(root->left, root->right), root->next);
        root->awaited = via_ledger_unfinished(&bridge->ledger, &via_deferred_resource(root)->entry);
        if (!all && root->awaited.value != 0) {
            push(&bridge->deferred, root);
            place = &bridge->deferred.heaps;
            continue;
        }

        via_hash_remove(&bridge->deferred.by_handle, &root->by_handle);
        bridge->counters.deferred_resources--;
        root->next = *taken;
        *taken = root;
    }
    return VIA_OK;
}
