/* The memory of the ledger's lists of readers. */
#ifndef VIA_INTEROP_BRIDGE_READERS_H
#define VIA_INTEROP_BRIDGE_READERS_H

#include "interop/rules/ledger.h"

/* Makes room for one more. */
via_status via_readers_reserve(via_readers *readers);
void via_readers_destroy(via_readers *readers);

#endif
