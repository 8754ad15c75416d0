#include "os/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>

bool via_utf16_to_utf8(const unsigned char *utf16, size_t *size, bool big_endian,
                       unsigned char *utf8, size_t *written)
{
    iconv_t converter = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return false;

    char *in = (char *)utf16;
    char *out = (char *)utf8;
    size_t left = *size;
    size_t space = VIA_UTF16_GROWTH * left;
    while (iconv(converter, &in, &left, &out, &space) == SIZE_MAX && errno == EILSEQ) {
        *out++ = '?';
        space--;
        in += 2;
        left -= 2;
    }
    (void)iconv_close(converter);
    *size -= left;
    *written = (size_t)(out - (char *)utf8);
    return true;
}
