/* Formatting into fixed buffers. Text that does not fit is cut, and always terminated. */
#ifndef VIA_BASE_TEXT_H
#define VIA_BASE_TEXT_H

#include <viaduct/machine.h>

typedef struct via_uuid_text {
    char text[37];
} via_uuid_text;

void via_text_format(char *text, size_t size, const char *format, ...) VIA_PRINTF(3, 4);
void via_text_append(char *text, size_t size, const char *format, ...) VIA_PRINTF(3, 4);
via_uuid_text via_text_uuid(const uint8_t uuid[VIA_UUID_SIZE]);
bool via_text_listed(const char *name, const char *const *list, uint32_t count);

/* Compares at most `length` characters. Only ASCII letters have a case, whatever the locale. */
bool via_text_equal_ignoring_case(const char *a, const char *b, size_t length);

#define VIA_FORMAT(array, ...) via_text_format(array, sizeof(array), __VA_ARGS__)
#define VIA_APPEND(array, ...) via_text_append(array, sizeof(array), __VA_ARGS__)

#endif
