/* A machine as `viaduct info --json` prints it. */
#ifndef DEMOS_INFO_MACHINE_JSON_H
#define DEMOS_INFO_MACHINE_JSON_H

#include <viaduct/machine.h>

#include <cjson/cJSON.h>

/* The caller frees these. */
cJSON *machine_json(const via_machine *machine);
cJSON *machine_json_path(const via_path_info *path);

/* The compute side, API and transport of one of the "paths". */
via_path_info machine_json_read_path(const cJSON *path);

/* A member's text, or "none" if it is null. */
const char *machine_json_text(const cJSON *object, const char *key);

bool machine_json_flag(const cJSON *object, const char *key);

#endif
