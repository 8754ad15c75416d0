#include "view/record/png_file.h"

#include "base/common.h"
#include "kit/file_name.h"
#include "os/output_file.h"

#include <errno.h>
#include <png.h>
#include <string.h>

via_status via_png_write(const char *path, const void *rgba, uint32_t width, uint32_t height)
{
    via_output_file file;
    VIA_TRY(via_file_check_format(path, VIA_FILE_PNG));
    VIA_TRY(via_output_open(path, &file));

    png_image image = {
        .version = PNG_IMAGE_VERSION,
        .width = width,
        .height = height,
        .format = PNG_FORMAT_RGBA,
    };
    via_status status = VIA_OK;
    if (!png_image_write_to_stdio(&image, file.stream, 0, rgba, 0, NULL))
        status = VIA_FAIL(VIA_ERROR_FILE, "cannot write '%s': %s", path,
                          ferror(file.stream) ? strerror(errno) : image.message);
    return via_output_close(&file, status);
}
