/* The error messages for the ledger's refusals. */
#ifndef VIA_INTEROP_BRIDGE_REFUSAL_H
#define VIA_INTEROP_BRIDGE_REFUSAL_H

#include "interop/rules/ledger.h"

/* Set the message and return `status`. `verb` says what was tried, such as "map". */
via_status via_refuse(via_status status, const char *verb, const via_entry *entry);
via_status via_refuse_ring(via_status status, const char *verb, const char *label);
via_status via_refuse_semaphore(via_status status, const char *verb, const char *label,
                                uint64_t value);

#endif
