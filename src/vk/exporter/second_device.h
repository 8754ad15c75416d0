/* Signals binary semaphores in the place of a compute side that has been lost. The first
 * device's queues may all be waiting for them, so a second device does it. */
#ifndef VIA_VK_EXPORTER_SECOND_DEVICE_H
#define VIA_VK_EXPORTER_SECOND_DEVICE_H

#include "vk/exporter/semaphores.h"

via_status via_vk_signal_from_second_device(const via_vk_semaphores *semaphores,
                                            const via_ledger *ledger);

#endif
