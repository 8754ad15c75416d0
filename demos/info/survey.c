/* Drivers are slow to start, so one child probes and then tries the paths in turn. A failure may
 * leave anything behind, so a new child takes the paths after it. */
#include "demos/info/survey.h"

#include "base/common.h"
#include "base/text.h"
#include "demos/info/child.h"
#include "demos/info/machine_json.h"
#include "demos/info/round_trip.h"

#define PROBE_LIMIT_SECONDS 60 /* waking several idle GPUs is slow */
#define PATH_LIMIT_SECONDS 20

static cJSON *first_path(const cJSON *machine)
{
    return cJSON_GetArrayItem(cJSON_GetObjectItem(machine, "paths"), 0);
}

/* `lead` and the current error message make the reason. */
static cJSON *failed_path(via_path_info path, via_status status, const char *lead)
{
    char reason[VIA_MESSAGE_SIZE];
    char fix[VIA_MESSAGE_SIZE];
    VIA_FORMAT(reason, "%s %s", lead, via_error_message());
    VIA_FORMAT(
        fix, "use another path, and see 'viaduct conformance --compute %s --api %s --transport %s'",
        via_compute_name(path.compute), via_api_name(path.api), via_transport_name(path.transport));

    path.status = status;
    path.reason = reason;
    path.fix = status == VIA_ERROR_OUT_OF_MEMORY ? "free some memory, and try again" : fix;
    return machine_json_path(&path);
}

/* In the child: sends the result of each available path from `first` on, until one fails. */
static void try_paths(int pipe, void *first)
{
    for (const cJSON *entry = first; entry; entry = entry->next) {
        if (!machine_json_flag(entry, "available"))
            continue;

        via_path_info path = machine_json_read_path(entry);
        via_status status = round_trip_run(&VIA_DESC(via_bridge_desc, .compute = path.compute,
                                                     .api = path.api, .transport = path.transport));
        if (status != VIA_OK) {
            child_send(pipe, failed_path(path, status, "a test round trip failed:"));
            return;
        }
        child_send(pipe, entry);
    }
}

static void probe_and_try_paths(int pipe, void *unused)
{
    (void)unused;
    const via_machine *probed = NULL;
    cJSON *machine = via_machine_probe(&probed) == VIA_OK ? machine_json(probed) : NULL;
    via_machine_destroy(probed);

    child_send(pipe, machine);
    try_paths(pipe, first_path(machine));
}

static via_status await_path(child *child, cJSON *entry, cJSON **result)
{
    if (child->process == 0)
        VIA_TRY(child_start(child, try_paths, entry));

    via_status status = child_receive(child, PATH_LIMIT_SECONDS, result);
    if (status != VIA_OK)
        *result = failed_path(machine_json_read_path(entry), status, "a test round trip");
    if (!machine_json_flag(*result, "available"))
        child_stop(child);
    return *result ? VIA_OK : VIA_NO_MEMORY("the report");
}

static via_status await_paths(child *child, cJSON *machine)
{
    cJSON *paths = cJSON_GetObjectItem(machine, "paths");
    for (int i = 0; i < cJSON_GetArraySize(paths); i++) {
        cJSON *entry = cJSON_GetArrayItem(paths, i);
        if (!machine_json_flag(entry, "available"))
            continue;

        cJSON *result = NULL;
        VIA_TRY(await_path(child, entry, &result));
        cJSON_ReplaceItemInArray(paths, i, result);
    }
    return VIA_OK;
}

via_status survey_machine(cJSON **machine)
{
    child child = {0};
    VIA_TRY(child_start(&child, probe_and_try_paths, NULL));
    via_status status = child_receive(&child, PROBE_LIMIT_SECONDS, machine);
    if (status != VIA_OK)
        return VIA_FAIL(status, "probing the drivers %s", via_error_message());

    status = await_paths(&child, *machine);
    child_stop(&child);
    if (status != VIA_OK)
        cJSON_Delete(*machine);
    return status;
}
