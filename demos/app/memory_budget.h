/* Refusing work that cannot fit in memory, before any of it is allocated. */
#ifndef DEMOS_APP_MEMORY_BUDGET_H
#define DEMOS_APP_MEMORY_BUDGET_H

#include <viaduct/bridge.h>

/* The sizes are bytes for each of `count` things. `bridge` may be NULL if the first is 0. */
via_status memory_budget_check(const via_bridge *bridge, uint64_t count, const char *things,
                               size_t on_compute, size_t on_host);

#endif
