/* What a file's name says: its format by its ending, and where a picture's number goes. */
#ifndef VIA_KIT_FILE_NAME_H
#define VIA_KIT_FILE_NAME_H

#include "os/file.h"

typedef enum via_file_format {
    VIA_FILE_PNG,
    VIA_FILE_MP4,
    VIA_FILE_GIF,
    VIA_FILE_XML,
} via_file_format;

/* Where a %d or %04d lies in a path. The length is 0 if there is none. */
typedef struct via_number_field {
    size_t offset;
    size_t length;
} via_number_field;

/* MP4 or GIF if the path ends so, in either case, and otherwise PNG. */
via_file_format via_file_picture_format(const char *path);

/* Refuses to write `format` under a name that promises another. A name with no ending that we
 * know promises nothing, but it keeps a file of another format from being replaced. */
via_status via_file_check_format(const char *path, via_file_format format);

/* A %d in the name of an existing folder, as in "my%20data/a.png", is not a field. */
via_number_field via_file_find_number(const char *path);

void via_file_fill_number(const char *path, via_number_field field, uint32_t number,
                          char name[VIA_PATH_SIZE]);

#endif
