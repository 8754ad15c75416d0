#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void via_text_format(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
}

void via_text_append(char *text, size_t size, const char *format, ...)
{
    size_t used = strlen(text);

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

via_uuid_text via_text_uuid(const uint8_t uuid[VIA_UUID_SIZE])
{
    via_uuid_text result = {""};
    for (int i = 0; i < VIA_UUID_SIZE; i++) {
        bool starts_group = i == 4 || i == 6 || i == 8 || i == 10;
        VIA_APPEND(result.text, "%s%02x", starts_group ? "-" : "", uuid[i]);
    }
    return result;
}

bool via_text_listed(const char *name, const char *const *list, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (list[i] && strcmp(list[i], name) == 0)
            return true;
    }
    return false;
}

static int lower_case(char character)
{
    return character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character;
}

bool via_text_equal_ignoring_case(const char *a, const char *b, size_t length)
{
    for (size_t i = 0; i < length && (a[i] != '\0' || b[i] != '\0'); i++) {
        if (lower_case(a[i]) != lower_case(b[i]))
            return false;
    }
    return true;
}
