#include "view/record/picture.h"

#include "view/record/png_file.h"
#include "view/view.h"

#include <stdlib.h>

via_status via_picture_read(via_view *view, via_picture *picture)
{
    via_picture sized = {picture->rgba, view->info.width, view->info.height};
    if (!sized.rgba || via_picture_size(&sized) != via_picture_size(picture)) {
        free(picture->rgba);
        sized.rgba = malloc(via_picture_size(&sized));
    }
    *picture = sized;
    if (!sized.rgba)
        return VIA_NO_MEMORY("a frame");
    return via_view_read(view, sized.rgba, via_picture_size(&sized));
}

via_status via_view_save_png(via_view *view, const char *path)
{
    VIA_TRY(via_view_check(view));
    VIA_REQUIRE(path);

    via_picture picture = {0};
    via_status status = via_picture_read(view, &picture);
    if (status == VIA_OK)
        status = via_png_write(path, picture.rgba, picture.width, picture.height);
    free(picture.rgba);
    return status;
}
