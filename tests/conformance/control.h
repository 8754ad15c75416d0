/* Negative controls. A missing wait often does no harm, so an ordering case proves something only
 * if the same steps do go wrong without the wait. */
#ifndef CONFORMANCE_CONTROL_H
#define CONFORMANCE_CONTROL_H

#include "trial.h"

typedef struct race {
    uint32_t strength; /* how slow to make the earlier access: 1, 2, 4 and so on */
    bool sabotaged;
    bool stale; /* the result */
} race;

/* Slows the race until its sabotaged form sees stale data, and then requires that the true form
 * does not. If the sabotage never shows, the case is skipped as having proved nothing. */
via_status control_race(trial *trial, via_status (*run)(struct trial *trial, race *race));

/* In a sabotaged race, hand-overs between these two calls wait for nothing. */
void control_drop_waits(const trial *trial, const race *race);
void control_restore_waits(const trial *trial, const race *race);

/* Changes the limit of the bridge's host waits, and returns the one before. A bridge could not be
 * created under a limit as short as a quick case wants. */
uint32_t control_set_timeout(const trial *trial, uint32_t timeout_ms);

#endif
