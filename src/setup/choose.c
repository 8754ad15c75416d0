#include "setup/choose.h"

#include "support/text.h"

const via_path via_paths[] = {
    {VIA_COMPUTE_CUDA, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL},
    {VIA_COMPUTE_CPU, VIA_API_VULKAN, VIA_TRANSPORT_EXTERNAL},
};
const uint32_t via_path_count = VIA_COUNT(via_paths);

static bool is_allowed(via_path path, const via_bridge_desc *desc)
{
    bool compute = desc->compute == VIA_COMPUTE_DEFAULT
                       ? path.compute == VIA_COMPUTE_CUDA || (desc->flags & VIA_BRIDGE_ALLOW_CPU)
                       : path.compute == desc->compute;
    return compute;
}

via_choice via_choose(const via_facts *facts, const via_bridge_desc *desc)
{
    via_choice choice = {0};
    for (uint32_t i = 0; i < via_path_count; i++) {
        if (!is_allowed(via_paths[i], desc))
            continue;

        if (choice.verdict.status != VIA_OK && choice.fallback[0] == '\0')
            VIA_FORMAT(choice.fallback, "%s", choice.verdict.reason);
        choice.path = via_paths[i];
        choice.verdict = via_judge(facts, via_paths[i], desc->device);
        if (choice.verdict.status == VIA_OK)
            break;
    }
    return choice;
}
