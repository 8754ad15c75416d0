#include "setup/probe.h"

#include "support/text.h"

via_status via_probe_vulkan(const via_vk_desc *desc, via_logger *validation,
                            via_vk_instance *instance, via_vk_facts *facts)
{
    via_status status = via_vk_instance_open(desc, validation, instance);
    if (status == VIA_ERROR_MISSING_EXTENSION)
        return status;
    if (status == VIA_OK)
        status = via_vk_instance_probe(instance, desc, facts);

    facts->loader = instance->loader != NULL;
    if (status != VIA_OK)
        VIA_FORMAT(facts->error, "%s", via_error_message());
    return VIA_OK;
}
