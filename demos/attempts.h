/* Opening a demo's view on the best path that works, among those that the flags leave open. */
#ifndef DEMOS_ATTEMPTS_H
#define DEMOS_ATTEMPTS_H

#include "options.h"

/* Says so if it had to pass Vulkan over. */
via_status attempt_view(const options *options, uint32_t timeout_ms, bool headless,
                        via_view **view);

#endif
