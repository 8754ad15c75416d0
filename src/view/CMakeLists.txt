find_package(glfw3 3.3 REQUIRED)
find_path(VIADUCT_XLIB_HEADERS X11/Xlibint.h REQUIRED)
find_package(PNG REQUIRED)
find_package(Freetype REQUIRED)
find_file(VIADUCT_FONT DejaVuSans.ttf REQUIRED DOC "The font that is built into the viewer"
    PATHS /usr/share/fonts /usr/local/share/fonts $ENV{CONDA_PREFIX}/fonts
    PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts truetype TTF)

# What the viewer shares with the command and the tests. Each links its own copy.
add_library(viaduct_kit STATIC $<TARGET_OBJECTS:viaduct_support> $<TARGET_OBJECTS:viaduct_glad>
    ../support/opengl_points.c ../support/output_file.c ../support/vulkan_kit.c
    ../support/vulkan_points.c)
viaduct_configure(viaduct_kit)
target_link_libraries(viaduct_kit PRIVATE viaduct_shaders Threads::Threads ${CMAKE_DL_LIBS} m)

viaduct_shared_library(viaduct_view
    array.c camera.c compute_raster.c create.c frame.c png_file.c recorder.c video.c view.c window.c
    display.c gl_binding.c gl_context.c glfw.c xlib.c
    axes.c figure_layers.c font.c image_layer.c plot_layer.c sheet.c
    ../preview/cloud.c ../preview/content.c ../preview/easel.c ../preview/inbox.c
    ../preview/legend.c ../preview/preview.c ../preview/thread.c
    gl_pipeline_raster.c gl_presenter.c vk_pipeline_raster.c vk_presenter.c vk_swapchain.c)
target_compile_definitions(viaduct_view PRIVATE GLFW_INCLUDE_NONE VIA_FONT_FILE="${VIADUCT_FONT}")
target_include_directories(viaduct_view SYSTEM PRIVATE ${VIADUCT_XLIB_HEADERS})
target_link_libraries(viaduct_view
    PUBLIC viaduct
    PRIVATE viaduct_kit viaduct_kernel_figures viaduct_kernel_image viaduct_kernel_measure
            viaduct_kernel_pack viaduct_kernel_plot viaduct_kernel_raster viaduct_kernel_scatter
            viaduct_shaders glfw Freetype::Freetype PNG::PNG m)

get_target_property(glfw_type glfw TYPE)
if(glfw_type STREQUAL SHARED_LIBRARY)
    target_compile_definitions(viaduct_view PRIVATE VIA_GLFW_SONAME="$<TARGET_SONAME_FILE_NAME:glfw>")
endif()

# Xlib may keep a pointer to the viewer's error handler.
target_link_options(viaduct_view PRIVATE LINKER:-z,nodelete)
add_subdirectory(record)
