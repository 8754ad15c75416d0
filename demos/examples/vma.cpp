/* The Vulkan Memory Allocator's implementation, which is C++. */
#define VMA_IMPLEMENTATION
#include <vk_mem_alloc.h>
