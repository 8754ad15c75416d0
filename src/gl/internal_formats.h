/* The internal formats that the caller's own objects may have. */
#ifndef VIA_GL_INTERNAL_FORMATS_H
#define VIA_GL_INTERNAL_FORMATS_H

#include "gl/driver/format.h"

/* Finds the format in which kernels see such an object, and the transfer that gives its texels in
 * that format. A refusal names an internal format to use instead. */
via_status via_gl_find_format(GLenum internal, via_format *format, via_gl_format *transfer);

#endif
