/* The diagnosis of one path. */
#include "setup/choose.h"

#include "support/text.h"

#include <string.h>

#define MAJOR(cuda_version) ((cuda_version) / 1000)
#define MINOR(cuda_version) ((cuda_version) % 1000 / 10)

#define CONTAINER_FIX                                                                              \
    "install NVIDIA's graphics libraries or, in a container, set NVIDIA_DRIVER_CAPABILITIES=all"

/* Fills the verdict and yields false. */
#define REFUSE(verdict, code, advice, ...)                                                         \
    ((verdict)->status = (code), VIA_FORMAT((verdict)->fix, "%s", advice),                         \
     VIA_FORMAT((verdict)->reason, __VA_ARGS__), false)

uint32_t via_cuda_twin(const via_facts *facts, uint32_t vulkan_device)
{
    for (uint32_t i = 0; i < facts->cuda.count; i++) {
        if (memcmp(facts->cuda.devices[i].uuid, facts->vulkan.devices[vulkan_device].uuid,
                   VIA_UUID_SIZE) == 0)
            return i;
    }
    return VIA_NO_DEVICE;
}

uint32_t via_vulkan_twin(const via_facts *facts, uint32_t cuda_device)
{
    for (uint32_t i = 0; i < facts->vulkan.count; i++) {
        if (via_cuda_twin(facts, i) == cuda_device)
            return i;
    }
    return VIA_NO_DEVICE;
}

static bool cuda_starts(const via_cuda_facts *cuda, via_verdict *verdict)
{
    if (cuda->runtime_version == 0)
        return REFUSE(verdict, VIA_ERROR_NO_CUDA, "install the CUDA toolkit and build again",
                      "this build has no CUDA side");
    if (cuda->driver_version == 0)
        return REFUSE(verdict, VIA_ERROR_NO_CUDA,
                      "install NVIDIA's driver or, in a container, pass the GPU in (--gpus all)",
                      "there is no NVIDIA driver");
    if (MAJOR(cuda->driver_version) < MAJOR(cuda->runtime_version))
        return REFUSE(verdict, VIA_ERROR_NO_CUDA,
                      "update NVIDIA's driver, or build with an older CUDA toolkit",
                      "the driver supports CUDA %u.%u, but this build uses CUDA %u.%u",
                      MAJOR(cuda->driver_version), MINOR(cuda->driver_version),
                      MAJOR(cuda->runtime_version), MINOR(cuda->runtime_version));
    if (cuda->count == 0)
        return REFUSE(verdict, VIA_ERROR_NO_CUDA,
                      "check that nvidia-smi lists a GPU, and that CUDA_VISIBLE_DEVICES allows it",
                      "CUDA finds no device (%s)", cuda->error[0] ? cuda->error : "none is listed");
    return true;
}

static bool cuda_device_works(const via_cuda_facts *cuda, uint32_t index, via_verdict *verdict)
{
    if (index >= cuda->count)
        return REFUSE(verdict, VIA_ERROR_INVALID_ARGUMENT, "choose one that 'viaduct info' lists",
                      "there is no CUDA device %u, only %u in all", index, cuda->count);
    if (cuda->devices[index].mode == VIA_MODE_PROHIBITED)
        return REFUSE(verdict, VIA_ERROR_NO_CUDA, "run 'nvidia-smi -c DEFAULT' as root",
                      "%s is in prohibited compute mode", cuda->devices[index].name);
    verdict->cuda_device = index;
    return true;
}

static bool vulkan_starts(const via_vk_facts *vulkan, via_verdict *verdict)
{
    if (!vulkan->loader)
        return REFUSE(verdict, VIA_ERROR_NO_VULKAN, "install libvulkan1 and a Vulkan driver",
                      "the Vulkan loader is not installed");
    if (vulkan->count == 0)
        return REFUSE(verdict, VIA_ERROR_NO_VULKAN,
                      "install your GPU's Vulkan driver or mesa-vulkan-drivers; in a container, "
                      "set NVIDIA_DRIVER_CAPABILITIES=all",
                      "Vulkan finds no device (%s)",
                      vulkan->error[0] ? vulkan->error : "none is listed");
    return true;
}

static bool vulkan_device_works(const via_vk_facts *vulkan, uint32_t index, via_verdict *verdict)
{
    if (index >= vulkan->count)
        return REFUSE(verdict, VIA_ERROR_INVALID_ARGUMENT, "choose one that 'viaduct info' lists",
                      "there is no Vulkan device %u, only %u in all", index, vulkan->count);

    const via_vk_device_facts *device = &vulkan->devices[index];
    if (device->major == 1 && device->minor < 2)
        return REFUSE(verdict, VIA_ERROR_UNSUPPORTED, "update its driver",
                      "%s has Vulkan 1.%u, and 1.2 is needed", device->name, device->minor);
    if (!device->draws && !vulkan->adopted)
        return REFUSE(verdict, VIA_ERROR_UNSUPPORTED, "choose another device",
                      "%s has no graphics queue", device->name);
    verdict->vulkan_device = index;
    return true;
}

static int rank(const via_vk_facts *vulkan, uint32_t index)
{
    via_verdict ignored;
    if (!vulkan_device_works(vulkan, index, &ignored))
        return 0;
    return 1 + !vulkan->devices[index].software + vulkan->devices[index].discrete;
}

static uint32_t best_vulkan_device(const via_vk_facts *vulkan)
{
    uint32_t best = 0;
    for (uint32_t i = 1; i < vulkan->count; i++) {
        if (rank(vulkan, i) > rank(vulkan, best))
            best = i;
    }
    return best;
}

static bool explain_no_twin(const via_facts *facts, uint32_t cuda_device, via_verdict *verdict)
{
    const via_cuda_device_facts *cuda = &facts->cuda.devices[cuda_device];
    const via_vk_device_facts *vulkan = &facts->vulkan.devices[best_vulkan_device(&facts->vulkan)];
    if (vulkan->software && !facts->vulkan.adopted)
        return REFUSE(verdict, VIA_ERROR_DEVICE_MISMATCH, CONTAINER_FIX,
                      "Vulkan has only a software renderer, %s, and no driver for %s", vulkan->name,
                      cuda->name);

    return REFUSE(verdict, VIA_ERROR_DEVICE_MISMATCH,
                  "draw on the GPU that computes; a MIG instance has no Vulkan device",
                  "CUDA's %s (UUID %s) is not Vulkan's %s (UUID %s)", cuda->name,
                  via_text_uuid(cuda->uuid).text, vulkan->name, via_text_uuid(vulkan->uuid).text);
}

static bool can_export(const via_vk_facts *vulkan, uint32_t index, via_verdict *verdict)
{
    const via_vk_device_facts *device = &vulkan->devices[index];
    if (device->memory_fd && device->semaphore_fd)
        return true;
    return REFUSE(verdict, VIA_ERROR_MISSING_EXTENSION,
                  vulkan->adopted ? "enable it, and list it in via_vk_desc.device_extensions"
                                  : "update the driver",
                  "%s lacks %s", device->name,
                  device->memory_fd ? "VK_KHR_external_semaphore_fd" : "VK_KHR_external_memory_fd");
}

static bool pairs_with_vulkan(const via_facts *facts, uint32_t cuda_device, via_verdict *verdict)
{
    if (!cuda_device_works(&facts->cuda, cuda_device, verdict) ||
        !vulkan_starts(&facts->vulkan, verdict))
        return false;

    uint32_t twin = via_vulkan_twin(facts, cuda_device);
    if (twin == VIA_NO_DEVICE)
        return explain_no_twin(facts, cuda_device, verdict);
    return vulkan_device_works(&facts->vulkan, twin, verdict) &&
           can_export(&facts->vulkan, twin, verdict);
}

static const via_verdict works = {.cuda_device = VIA_NO_DEVICE, .vulkan_device = VIA_NO_DEVICE};

/* With no device named, the first that works; failing that, the refusal that got furthest. */
static via_verdict judge_cuda(const via_facts *facts, uint32_t device)
{
    via_verdict verdict = works;
    if (!cuda_starts(&facts->cuda, &verdict))
        return verdict;
    if (pairs_with_vulkan(facts, device ? device - 1 : 0, &verdict) || device != 0)
        return verdict;

    for (uint32_t i = 1; i < facts->cuda.count; i++) {
        via_verdict other = works;
        if (pairs_with_vulkan(facts, i, &other))
            return other;
        if (other.vulkan_device != VIA_NO_DEVICE)
            verdict = other;
    }
    return verdict;
}

via_verdict via_judge(const via_facts *facts, via_path path, uint32_t device)
{
    if (path.compute == VIA_COMPUTE_CUDA)
        return judge_cuda(facts, device);

    const via_vk_facts *vulkan = &facts->vulkan;
    via_verdict verdict = works;
    bool named = device != 0 && !vulkan->adopted;
    if (vulkan_starts(vulkan, &verdict))
        (void)vulkan_device_works(vulkan, named ? device - 1 : best_vulkan_device(vulkan),
                                  &verdict);
    return verdict;
}
