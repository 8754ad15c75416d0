/* What the examples share: a check, and a kernel that stands in for yours. */
#ifndef DEMOS_EXAMPLES_EXAMPLE_H
#define DEMOS_EXAMPLES_EXAMPLE_H

#include <viaduct/viaduct.h>

#define WORDS 1024
#define BYTES (WORDS * sizeof(uint32_t))

/* Ends the program with the library's message unless the call succeeded. */
void check(via_status status);
void require(bool condition, const char *what);

/* Queues a kernel that sets all WORDS of `memory` to `frame`, on CUDA or on the CPU. */
void launch_step(via_bridge *bridge, void *memory, uint32_t frame, via_stream stream);

/* Ends the program unless all WORDS are `frame`. */
void require_frame(const uint32_t *words, uint32_t frame);

#endif
