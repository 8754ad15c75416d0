/* `viaduct info` */
#include "commands.h"
#include "console.h"
#include "support/common.h"
#include "support/text.h"

#include <stdio.h>
#include <string.h>

typedef struct version_text {
    char text[24];
} version_text;

static version_text cuda_version(uint32_t version)
{
    version_text result = {"none"};
    if (version != 0)
        VIA_FORMAT(result.text, "%u.%u", version / 1000, version % 1000 / 10);
    return result;
}

static const char *twin_kind(const via_device_info *device)
{
    return strcmp(device->kind, "cuda") == 0 ? "vulkan" : "cuda";
}

static void print_device(const via_device_info *device)
{
    bool cuda = strcmp(device->kind, "cuda") == 0;
    printf("  %s %u: %s\n", device->kind, device->index, device->name);
    printf("    %s %s, %s", cuda ? "compute capability" : "version", device->version,
           device->driver);
    if (device->memory != 0)
        printf(", %.0f MiB", (double)device->memory / VIA_MEBIBYTE);
    if (cuda)
        printf(", %s compute mode", device->compute_mode);
    printf("%s%s\n", device->software ? ", software renderer" : "",
           device->copy_lane ? ", has a copy lane" : "");

    printf("    UUID %s, ", via_text_uuid(device->uuid).text);
    if (device->twin >= 0)
        printf("pairs with %s %d\n", twin_kind(device), device->twin);
    else
        printf("pairs with no %s device\n", twin_kind(device));
}

static void print_path(const via_path_info *path)
{
    printf("  %-8s %-7s %-11s ", via_compute_name(path->compute), via_api_name(path->api),
           via_transport_name(path->transport));
    if (path->status == VIA_OK)
        puts("yes");
    else
        printf("no: %s\n%31sfix: %s\n", path->reason, "", path->fix);
}

static void print_machine(const via_machine *machine)
{
    printf("Viaduct %s, CUDA runtime %s, CUDA driver %s\n\nDevices\n", via_version(),
           cuda_version(machine->cuda_runtime_version).text,
           cuda_version(machine->cuda_driver_version).text);
    for (uint32_t i = 0; i < machine->device_count; i++)
        print_device(machine->devices[i]);
    if (machine->device_count == 0)
        puts("  none");

    printf("\nPaths, best first\n  %-8s %-7s %-11s %s\n", "compute", "api", "transport", "works");
    for (uint32_t i = 0; i < machine->path_count; i++)
        print_path(machine->paths[i]);
}

static void add_text(cJSON *object, const char *key, const char *text)
{
    cJSON_AddItemToObject(object, key, text[0] ? cJSON_CreateString(text) : cJSON_CreateNull());
}

static cJSON *device_json(const via_device_info *device)
{
    cJSON *object = cJSON_CreateObject();
    add_text(object, "kind", device->kind);
    cJSON_AddNumberToObject(object, "index", device->index);
    add_text(object, "name", device->name);
    add_text(object, "version", device->version);
    add_text(object, "driver", device->driver);
    add_text(object, "uuid", via_text_uuid(device->uuid).text);
    cJSON_AddItemToObject(object, "pairs_with",
                          device->twin >= 0 ? cJSON_CreateNumber(device->twin)
                                            : cJSON_CreateNull());
    add_text(object, "compute_mode", device->compute_mode);
    cJSON_AddNumberToObject(object, "memory_bytes", (double)device->memory);
    cJSON_AddBoolToObject(object, "software", device->software);
    cJSON_AddBoolToObject(object, "copy_lane", device->copy_lane);
    return object;
}

static cJSON *path_json(const via_path_info *path)
{
    cJSON *object = cJSON_CreateObject();
    add_text(object, "compute", via_compute_name(path->compute));
    add_text(object, "api", via_api_name(path->api));
    add_text(object, "transport", via_transport_name(path->transport));
    cJSON_AddBoolToObject(object, "available", path->status == VIA_OK);
    add_text(object, "status", via_status_name(path->status));
    add_text(object, "reason", path->reason);
    add_text(object, "fix", path->fix);
    return object;
}

static cJSON *machine_json(const via_machine *machine)
{
    uint32_t runtime = machine->cuda_runtime_version;
    uint32_t driver = machine->cuda_driver_version;
    cJSON *object = cJSON_CreateObject();
    add_text(object, "version", via_version());
    add_text(object, "cuda_runtime", runtime ? cuda_version(runtime).text : "");
    add_text(object, "cuda_driver", driver ? cuda_version(driver).text : "");

    cJSON *devices = cJSON_AddArrayToObject(object, "devices");
    for (uint32_t i = 0; devices && i < machine->device_count; i++)
        cJSON_AddItemToArray(devices, device_json(machine->devices[i]));
    cJSON *paths = cJSON_AddArrayToObject(object, "paths");
    for (uint32_t i = 0; paths && i < machine->path_count; i++)
        cJSON_AddItemToArray(paths, path_json(machine->paths[i]));
    return object;
}

via_status command_info(const options *options)
{
    const via_machine *machine = NULL;
    VIA_TRY(via_machine_probe(&machine));

    via_status status = VIA_OK;
    if (options->json)
        status = console_print_json(machine_json(machine));
    else
        print_machine(machine);
    via_machine_destroy(machine);
    return status;
}
