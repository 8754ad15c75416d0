#include "plan.h"

#include <fnmatch.h>
#include <stdlib.h>

#define CUDA VIA_COMPUTE_CUDA
#define CPU VIA_COMPUTE_CPU

static const plan_path paths[] = {
    {"cuda/vulkan/external", CUDA, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, 0},
    {"cpu/vulkan/external", CPU, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL, 0},
};

static bool is_wanted(const options *options, const plan_path *path)
{
    return (options->compute == 0 || options->compute == (int)path->compute) &&
           (options->api == 0 || options->api == (int)path->api) &&
           (options->transport == 0 || options->transport == (int)path->transport);
}

static uint32_t offers(const plan_path *path)
{
    return (path->compute == CUDA ? NEEDS_CUDA : 0U) |
           (path->api == VIA_API_VULKAN ? NEEDS_VULKAN : 0U);
}

static void list_items(plan *plan)
{
    const char *filter = plan->options->filter;
    plan->count = 0;

    for (const plan_path *path = paths; path < paths + VIA_COUNT(paths); path++) {
        for (uint32_t i = 0; is_wanted(plan->options, path) && case_at(i); i++) {
            const trial_case *one = case_at(i);
            if ((one->needs & ~offers(path)) || (filter && fnmatch(filter, one->name, 0) != 0))
                continue;
            if (plan->items)
                plan->items[plan->count] = (plan_item){.one = one, .path = path};
            plan->count++;
        }
    }
}

via_status plan_create(const options *options, plan *created)
{
    *created = (plan){.options = options};
    list_items(created);
    if (created->count == 0)
        return VIA_FAIL(VIA_ERROR_INVALID_ARGUMENT,
                        "no case matches those flags; see 'viaduct conformance --list'");

    created->items = calloc(created->count, sizeof *created->items);
    if (!created->items)
        return VIA_NO_MEMORY("the list of cases");
    list_items(created);
    return VIA_OK;
}
