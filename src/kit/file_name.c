#include "kit/file_name.h"

#include "base/common.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DIGITS 2 /* of the width in %04d */
#define LONGEST_MAGIC 5
#define LONGEST_ENDING 16

/* Each ending in a list has a space on either side. */
static const struct format {
    const char *name;
    const char *endings;
    const char *magic; /* its first bytes, if it may have any ending */
    const char *advice;
} formats[] = {
    [VIA_FILE_PNG] = {"a PNG picture", " png ", "\x89PNG",
                      "end the name in .png, or record a video as .mp4 or .gif"},
    [VIA_FILE_MP4] = {"an MP4 video", " mp4 ", NULL, "name a file that ends in .mp4"},
    [VIA_FILE_GIF] = {"a GIF", " gif ", NULL, "name a file that ends in .gif"},
    [VIA_FILE_XML] = {"an XML report", " xml txt log ", "<?xml", "end the name in .xml"},
};

static const char known_endings[] =
    " png jpg jpeg jxl webp bmp tif tiff tga ppm pgm pnm exr hdr dds ktx ico heic avif psd svg"
    " pdf ps eps gif mp4 m4v mov mkv webm avi mpg mpeg wmv flv ogv ogg y4m yuv h264 wav mp3"
    " csv tsv txt log dat bin raw json yaml yml toml xml html htm md tex doc docx xls xlsx ods pptx"
    " npy npz h5 hdf hdf5 nc fits mat pt pth pkl pickle parquet safetensors db sqlite"
    " ply las laz xyz pts pcd e57 obj stl gltf glb vtk vtu vtp vti pdb gro tipsy std gadget"
    " zip gz bz2 xz zst tar tgz 7z ttf otf ttc woff woff2"
    " c h cc cpp hpp cu cuh ptx cubin fatbin spv glsl py ipynb sh o so exe dll ";

static bool has_ending(const char *path, const char *endings)
{
    const char *dot = strrchr(via_path_name(path), '.');
    if (!dot || strchr(dot, ' '))
        return false;

    char word[LONGEST_ENDING];
    VIA_FORMAT(word, " %s ", dot + 1);
    for (const char *next = endings; next; next = strchr(next + 1, ' ')) {
        if (via_text_equal_ignoring_case(next, word, strlen(word)))
            return true;
    }
    return false;
}

via_file_format via_file_picture_format(const char *path)
{
    if (has_ending(path, formats[VIA_FILE_MP4].endings))
        return VIA_FILE_MP4;
    return has_ending(path, formats[VIA_FILE_GIF].endings) ? VIA_FILE_GIF : VIA_FILE_PNG;
}

static bool promises_another(const char *path, const struct format *format)
{
    return has_ending(path, known_endings) && !has_ending(path, format->endings);
}

static bool starts_with(const char *path, const char *magic)
{
    char start[LONGEST_MAGIC] = "";
    FILE *file = via_file_open(path);
    if (!file)
        return false;
    size_t length = fread(start, 1, strlen(magic), file);
    (void)fclose(file);
    return length == strlen(magic) && memcmp(start, magic, length) == 0;
}

via_status via_file_check_format(const char *path, via_file_format which)
{
    const struct format *format = &formats[which];
    if (promises_another(path, format))
        return VIA_FAIL(VIA_ERROR_FILE,
                        "cannot write '%s': it would be %s under another format's name; %s", path,
                        format->name, format->advice);

    via_file_info existing = via_file_inspect(path);
    if (existing.kind != VIA_FILE_REGULAR || existing.size == 0)
        return VIA_OK;

    char target[VIA_PATH_SIZE];
    if (via_path_resolve(path, target) && promises_another(target, format))
        return VIA_FAIL(VIA_ERROR_FILE,
                        "cannot write '%s': it links to '%s', which is not named as %s; %s", path,
                        target, format->name, format->advice);

    if (!has_ending(path, known_endings) && format->magic && !starts_with(path, format->magic))
        return VIA_FAIL(VIA_ERROR_FILE, "cannot write '%s': it holds something other than %s; %s",
                        path, format->name, format->advice);
    return VIA_OK;
}

static bool lies_in_existing_folder(const char *path, const char *place)
{
    const char *slash = strchr(place, '/');
    if (!slash)
        return false;

    char folder[VIA_PATH_SIZE];
    VIA_FORMAT(folder, "%.*s", (int)(slash - path), path);
    return via_file_inspect(folder).kind != VIA_FILE_MISSING;
}

via_number_field via_file_find_number(const char *path)
{
    for (const char *sign = strchr(path, '%'); sign; sign = strchr(sign + 1, '%')) {
        size_t digits = strspn(sign + 1, "0123456789");
        if (digits <= MOST_DIGITS && sign[1 + digits] == 'd' &&
            !lies_in_existing_folder(path, sign))
            return (via_number_field){(size_t)(sign - path), digits + 2};
    }
    return (via_number_field){0};
}

void via_file_fill_number(const char *path, via_number_field field, uint32_t number,
                          char name[VIA_PATH_SIZE])
{
    const char *sign = path + field.offset;
    via_text_format(name, VIA_PATH_SIZE, "%.*s%0*u%s", (int)field.offset, path,
                    (int)strtol(sign + 1, NULL, 10), number, sign + field.length);
}
