/* Preloaded into a demo, this makes it lose its device once. LOSE names "vulkan" or "cuda". */
#include "tests/conformance/monitor/monitor.h"

#include <stdlib.h>
#include <string.h>

#define CALLS_BEFORE 1500 /* some frames into the run */

__attribute__((constructor)) static void plan_the_loss(void)
{
    const char *lose = getenv("LOSE");
    if (lose && monitor_install() == VIA_OK)
        monitor_lose(strcmp(lose, "cuda") == 0 ? PROVIDER_CUDA : PROVIDER_VULKAN, CALLS_BEFORE);
}
