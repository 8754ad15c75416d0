/* The commands before and after the caller's: barriers and, on the staged transport, copies. */
#ifndef VIA_VK_BARRIERS_PROLOGUE_EPILOGUE_H
#define VIA_VK_BARRIERS_PROLOGUE_EPILOGUE_H

#include "vk/barriers/barriers.h"

typedef void (*via_vk_recorder)(const via_vk_table *vk, const via_use *use,
                                const via_vk_use_state *state, VkCommandBuffer commands);

void via_vk_record_prologue(const via_vk_table *vk, const via_use *use,
                            const via_vk_use_state *state, VkCommandBuffer commands);
void via_vk_record_epilogue(const via_vk_table *vk, const via_use *use,
                            const via_vk_use_state *state, VkCommandBuffer commands);

/* How much the two copy to and from the mirrors. */
uint64_t via_vk_bytes_staged(const via_use *use, const via_vk_use_state *state);

#endif
