add_library(swapchain_layer SHARED layer.c layer_signals.c layer_surface.c layer_swapchain.c)
viaduct_configure(swapchain_layer)
target_link_libraries(swapchain_layer PRIVATE viaduct_kit viaduct Threads::Threads)

add_executable(test_swapchain test_swapchain.c fixture.c ../unit/unit.c)
viaduct_configure(test_swapchain)
target_link_libraries(test_swapchain
    PRIVATE swapchain_layer viaduct_kit viaduct_view ${VIADUCT_CMOCKA_LIBRARY} m)

# Some loaders stack layers in the order of VK_INSTANCE_LAYERS and others in that of VK_LAYER_PATH,
# so both put validation first.
find_path(VIADUCT_VALIDATION_FOLDER VkLayer_khronos_validation.json
    PATHS ENV VK_LAYER_PATH /usr /usr/local ENV VULKAN_SDK ENV CONDA_PREFIX
    PATH_SUFFIXES share/vulkan/explicit_layer.d)
list(APPEND environment VK_LAYER_PATH=${VIADUCT_VALIDATION_FOLDER}:${CMAKE_CURRENT_SOURCE_DIR})
foreach(compute cpu cuda)
    viaduct_test(swapchain.${compute}
        ${CMAKE_CURRENT_SOURCE_DIR}/with-xvfb $<TARGET_FILE:test_swapchain> ${compute})
endforeach()
