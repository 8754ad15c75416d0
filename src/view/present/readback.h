/* The sink that keeps the latest frame, for a program or a recorder to read. */
#ifndef VIA_VIEW_PRESENT_READBACK_H
#define VIA_VIEW_PRESENT_READBACK_H

#include "view/present/presenter.h"
#include "view/present/sink.h"

typedef struct via_readback {
    via_sink base;
    via_presenter *presenter;
    via_finished_frame frame;
    bool has_frame;
    bool started; /* that frame's read has been started, and not finished */
} via_readback;

/* It has no frame yet. */
via_readback via_readback_for(via_presenter *presenter);

/* Starting queues the frame's copy to the host, and does not wait for the frame. Finishing waits
 * for that copy, and starts it if need be. Both need the view's OpenGL context. */
via_status via_readback_start(via_readback *readback);
via_status via_readback_finish(via_readback *readback, void *pixels, size_t size);

/* As via_view_copy_to. */
via_status via_readback_copy(const via_readback *readback, void *memory, size_t size,
                             via_stream stream);

#endif
