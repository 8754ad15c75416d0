/* The platform's converter from UTF-16 to UTF-8. */
#ifndef VIA_OS_UTF16_H
#define VIA_OS_UTF16_H

#include <stdbool.h>
#include <stddef.h>

#define VIA_UTF16_GROWTH 2 /* the UTF-8 takes at most this many times the bytes */

/* `*size` bytes go in, and it becomes the number that were used: a character that is cut off at
 * the end is left. Half a surrogate pair becomes '?'. False if the platform has no converter. */
bool via_utf16_to_utf8(const unsigned char *utf16, size_t *size, bool big_endian,
                       unsigned char *utf8, size_t *written);

#endif
