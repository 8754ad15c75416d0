/* The ledger's rules for a caller's semaphore. As pure as the rest of the ledger. */
#ifndef VIA_INTEROP_RULES_SEMAPHORE_LEDGER_H
#define VIA_INTEROP_RULES_SEMAPHORE_LEDGER_H

#include <viaduct/base.h>

typedef struct via_semaphore_entry {
    bool timeline;
    uint64_t value;        /* the latest submitted; for a binary one, 1 while a signal is unspent */
    uint64_t largest_step; /* of a timeline's value */
} via_semaphore_entry;

/* Checks a signal or a wait, and gives the entry as it would be afterwards. */
static inline via_status via_ledger_plan_semaphore(via_semaphore_entry entry, bool signal,
                                                   uint64_t value, via_semaphore_entry *after)
{
    *after = entry;
    if (!entry.timeline) {
        after->value = signal;
        if (entry.value == after->value)
            return signal ? VIA_ERROR_ALREADY_SIGNALLED : VIA_ERROR_NOT_SIGNALLED;
        return VIA_OK;
    }

    if (!signal)
        return value <= entry.value ? VIA_OK : VIA_ERROR_NOT_SIGNALLED;
    after->value = value;
    if (value <= entry.value)
        return VIA_ERROR_VALUE_NOT_RISING;
    return value - entry.value <= entry.largest_step ? VIA_OK : VIA_ERROR_OUT_OF_RANGE;
}

#endif
