/* Unpacking a gzip stream, of one member or several. */
#ifndef VIA_IO_GZIP_H
#define VIA_IO_GZIP_H

#include <viaduct/base.h>

#include <stdio.h>

#define GZIP_MAGIC "\x1f\x8b"

typedef struct gzip gzip;

/* `start` is what has been read from the stream already. `name` is for messages, and is kept. */
via_status io_gzip_create(const unsigned char *start, size_t size, const char *name,
                          gzip **created);
void io_gzip_destroy(gzip *gzip);

/* For when the stream has gone back to its start. */
void io_gzip_restart(gzip *gzip);

/* `*size` is the space, and becomes the number of bytes: fewer only at the end. */
via_status io_gzip_read(gzip *gzip, FILE *stream, unsigned char *data, size_t *size);

#endif
