#include "io/gzip.h"

#include "base/common.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

#define INPUT_SIZE ((size_t)1 << 16)
#define GZIP_WINDOW_BITS (MAX_WBITS + 16)

/* Tables shrink 3 to 10 times, and a regular grid about 50 times. */
#define MOST_GROWTH 250
#define ALWAYS_UNPACKED ((uint64_t)32 << 20)

struct gzip {
    z_stream zlib;
    const char *name;
    uint64_t packed;
    uint64_t unpacked;
    bool between_members;
    unsigned char input[];
};

via_status io_gzip_create(const unsigned char *start, size_t size, const char *name, gzip **created)
{
    gzip *gzip = calloc(1, sizeof *gzip + VIA_MAX(size, INPUT_SIZE));
    if (!gzip || inflateInit2(&gzip->zlib, GZIP_WINDOW_BITS) != Z_OK) {
        free(gzip);
        return VIA_NO_MEMORY("unpacking a file");
    }
    memcpy(gzip->input, start, size);
    gzip->zlib.next_in = gzip->input;
    gzip->zlib.avail_in = (uInt)size;
    gzip->name = name;
    *created = gzip;
    return VIA_OK;
}

void io_gzip_destroy(gzip *gzip)
{
    if (gzip)
        (void)inflateEnd(&gzip->zlib);
    free(gzip);
}

void io_gzip_restart(gzip *gzip)
{
    (void)inflateReset(&gzip->zlib);
    gzip->zlib.avail_in = 0;
    gzip->packed = gzip->unpacked = 0;
    gzip->between_members = false;
}

static via_status inflate_some(gzip *gzip)
{
    z_stream *zlib = &gzip->zlib;
    if (gzip->between_members && *zlib->next_in == 0) { /* tape padding */
        zlib->next_in++;
        zlib->avail_in--;
        return VIA_OK;
    }

    uInt input = zlib->avail_in;
    uInt space = zlib->avail_out;
    int result = inflate(zlib, Z_NO_FLUSH);
    gzip->packed += input - zlib->avail_in;
    gzip->unpacked += space - zlib->avail_out;
    gzip->between_members = result == Z_STREAM_END;
    if (result == Z_MEM_ERROR)
        return VIA_NO_MEMORY("unpacking a file");
    if (result != Z_OK && result != Z_STREAM_END)
        return VIA_FAIL(VIA_ERROR_FILE, "%s has damaged gzip data near byte %" PRIu64 ": %s",
                        gzip->name, gzip->packed, zlib->msg ? zlib->msg : "no progress");
    if (gzip->unpacked > ALWAYS_UNPACKED && gzip->unpacked / MOST_GROWTH > gzip->packed)
        return VIA_FAIL(VIA_ERROR_FILE,
                        "%s unpacks to over %d times its size, which is the limit; if you trust "
                        "it, unpack it with gunzip",
                        gzip->name, MOST_GROWTH);
    if (gzip->between_members)
        (void)inflateReset(zlib);
    return VIA_OK;
}

via_status io_gzip_read(gzip *gzip, FILE *stream, unsigned char *data, size_t *size)
{
    z_stream *zlib = &gzip->zlib;
    zlib->next_out = data;
    zlib->avail_out = (uInt)*size;
    while (zlib->avail_out != 0) {
        if (zlib->avail_in == 0) {
            zlib->next_in = gzip->input;
            zlib->avail_in = (uInt)fread(gzip->input, 1, INPUT_SIZE, stream);
        }
        if (ferror(stream))
            return VIA_FAIL(VIA_ERROR_FILE, "cannot read %s: %s", gzip->name, strerror(errno));
        if (zlib->avail_in == 0 && gzip->between_members)
            break;
        if (zlib->avail_in == 0)
            return VIA_FAIL(VIA_ERROR_FILE, "%s is truncated: it ends inside its gzip data",
                            gzip->name);
        VIA_TRY(inflate_some(gzip));
    }
    *size -= zlib->avail_out;
    return VIA_OK;
}
