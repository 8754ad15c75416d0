#include "demos/examples/example.h"

#include "kernels/common/dispatch.h"
#include "kernels/testing/fill.h"

#include <stdio.h>
#include <stdlib.h>

void require(bool condition, const char *what)
{
    if (condition)
        return;
    (void)fprintf(stderr, "%s\n", what);
    exit(EXIT_FAILURE);
}

void check(via_status status)
{
    if (status != VIA_OK)
        (void)fprintf(stderr, "%s: ", via_status_name(status));
    require(status == VIA_OK, via_error_message());
}

void launch_step(via_bridge *bridge, void *memory, uint32_t frame, via_stream stream)
{
    via_fill_job job = {{{frame, frame, frame, frame}}, memory, BYTES / sizeof(via_words), 0};
    check(VIA_DISPATCH(via_fill, bridge, &job, stream));
}

void require_frame(const uint32_t *words, uint32_t frame)
{
    for (size_t i = 0; i < WORDS; i++)
        require(words[i] == frame, "graphics saw another frame's data");
}
