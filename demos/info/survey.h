/* Probes the machine, and tries each path that its drivers claim to support. */
#ifndef DEMOS_INFO_SURVEY_H
#define DEMOS_INFO_SURVEY_H

#include <viaduct/base.h>

#include <cjson/cJSON.h>

/* Gives the machine as machine_json does, for the caller to free. A path stays available only if a
 * round trip on it succeeds. Every driver runs in a child process. */
via_status survey_machine(cJSON **machine);

#endif
