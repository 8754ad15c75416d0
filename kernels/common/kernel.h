/* A kernel: one kind of job, and the way that each compute side runs it.
 *
 * NAME.h declares the job and holds the maths that the sides share. NAME.cu is device code alone.
 * NAME.c has the CPU's loops, the CUDA launches and the via_kernel that lists them. */
#ifndef VIA_KERNELS_COMMON_KERNEL_H
#define VIA_KERNELS_COMMON_KERNEL_H

#include <viaduct/compute.h>

/* The threads of a CUDA block that has one for each element, or for each pixel of a tile. */
#define VIA_BLOCK_SIZE 256U
#define VIA_TILE_WIDTH 32
#define VIA_TILE_HEIGHT 8

/* An entry is NULL if that side cannot run the kernel. */
typedef struct via_kernel {
    const char *name; /* for messages */
    via_host_function cpu;
    /* Queues the job on a stream of the current context. */
    via_status (*cuda)(const void *job, via_stream stream);
} via_kernel;

#endif
