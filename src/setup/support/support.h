/* Whether a path works on this machine, and if not, why and what to do about it. */
#ifndef VIA_SETUP_SUPPORT_SUPPORT_H
#define VIA_SETUP_SUPPORT_SUPPORT_H

#include "setup/support/verdict.h"

/* Of `desc`, this reads the device and the semaphores. */
via_verdict via_support_check(const via_capabilities *capabilities, via_path path,
                              const via_bridge_desc *desc);

#endif
