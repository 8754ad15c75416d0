/* Unicode's character tables, whatever the host program's locale. */
#ifndef VIA_OS_UNICODE_H
#define VIA_OS_UNICODE_H

#include <stdint.h>

/* Anything but an upper-case letter is returned as it is. */
uint32_t via_unicode_lower(uint32_t character);

#endif
