#include "view/record/container.h"

#include "base/common.h"
#include "os/file.h"

#include <string.h>

#define BOX_HEADER 8   /* a size and a type */
#define LARGE_BOX 1    /* in place of the size, when 64 bits follow the type */
#define STSD_ENTRIES 8 /* where the codecs' boxes start, in a sample description box */
#define STSZ_COUNT 8   /* where the number of samples lies, in a sample size box */

#define GIF_SCREEN_FLAGS 10 /* their offset in the file */
#define GIF_IMAGE_FLAGS 8   /* and after an image's introducer */
#define GIF_EXTENSION 0x21
#define GIF_IMAGE 0x2c
#define GIF_TRAILER 0x3b
#define GIF_HAS_PALETTE 0x80
#define GIF_PALETTE_BITS 0x07
#define GIF_LONGEST_SKIP (2 + 3 * 256) /* the end of the header, and a full palette */

/* Bytes of the file. Both are 0 for what was not found. */
typedef struct range {
    int64_t start;
    int64_t end;
} range;

static uint64_t read_big_endian(FILE *file, int64_t offset, size_t size)
{
    uint8_t bytes[sizeof(uint64_t)];
    if (!via_file_seek(file, offset, SEEK_SET) || fread(bytes, 1, size, file) != size)
        return 0;

    uint64_t value = 0;
    for (size_t i = 0; i < size; i++)
        value = value << 8 | bytes[i];
    return value;
}

/* The contents of a box of that type, provided that the boxes fill `parent` exactly. */
static range find_box(FILE *file, range parent, const char *type)
{
    range found = {0};
    for (int64_t start = parent.start; start < parent.end;) {
        char name[4] = "";
        uint64_t size = read_big_endian(file, start, 4);
        bool wanted = fread(name, sizeof name, 1, file) == 1 && memcmp(name, type, 4) == 0;
        int64_t header = size == LARGE_BOX ? 2 * BOX_HEADER : BOX_HEADER;
        if (size == LARGE_BOX)
            size = read_big_endian(file, start + BOX_HEADER, 8);
        if (size < (uint64_t)header || size > (uint64_t)(parent.end - start))
            return (range){0};

        if (wanted)
            found = (range){start + header, start + (int64_t)size};
        start += (int64_t)size;
    }
    return found;
}

bool via_mp4_is_complete(FILE *file, uint32_t frames)
{
    static const char *const way_to_samples[] = {"moov", "trak", "mdia", "minf", "stbl"};
    if (!via_file_seek(file, 0, SEEK_END))
        return false;

    range whole = {0, via_file_tell(file)};
    range samples = whole;
    for (size_t i = 0; i < VIA_COUNT(way_to_samples); i++)
        samples = find_box(file, samples, way_to_samples[i]);
    range sizes = find_box(file, samples, "stsz");
    range codecs = find_box(file, samples, "stsd");
    codecs.start += STSD_ENTRIES;

    return find_box(file, whole, "mdat").end != 0 && find_box(file, codecs, "avc1").end != 0 &&
           sizes.end != 0 && read_big_endian(file, sizes.start + STSZ_COUNT, 4) == frames;
}

/* Reading is faster than seeking, over so few bytes. */
static void skip(FILE *file, int count)
{
    char ignored[GIF_LONGEST_SKIP];
    (void)!fread(ignored, 1, (size_t)count, file);
}

static int palette_size(int flags)
{
    return flags & GIF_HAS_PALETTE ? 3 * (2 << (flags & GIF_PALETTE_BITS)) : 0;
}

bool via_gif_is_complete(FILE *file, uint32_t frames)
{
    if (!via_file_seek(file, GIF_SCREEN_FLAGS, SEEK_SET))
        return false;
    skip(file, 2 + palette_size(getc(file)));

    uint32_t images = 0;
    int block = getc(file);
    for (; block == GIF_EXTENSION || block == GIF_IMAGE; block = getc(file)) {
        if (block == GIF_IMAGE) {
            skip(file, GIF_IMAGE_FLAGS);
            skip(file, palette_size(getc(file)));
            images++;
        }

        /* An extension's label or an image's code size, then runs that start with their length. */
        skip(file, 1);
        for (int length = getc(file); length > 0; length = getc(file))
            skip(file, length);
    }
    return block == GIF_TRAILER && images == frames;
}
