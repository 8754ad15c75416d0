#include "os/unicode.h"

#include <locale.h>
#include <wctype.h>

uint32_t via_unicode_lower(uint32_t character)
{
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!unicode)
        return towlower(character);

    uint32_t lower = towlower_l(character, unicode);
    freelocale(unicode);
    return lower;
}
