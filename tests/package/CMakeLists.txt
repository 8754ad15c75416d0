# A project outside Viaduct, which gets it in the way that VIADUCT_FROM names.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(VIADUCT_FROM STREQUAL package)
    find_package(viaduct 1.0 REQUIRED)
elseif(VIADUCT_FROM STREQUAL git)
    include(FetchContent)
    FetchContent_Declare(viaduct GIT_REPOSITORY ${VIADUCT_SOURCE} GIT_TAG ${VIADUCT_COMMIT})
    FetchContent_MakeAvailable(viaduct)
else()
    add_subdirectory(${VIADUCT_SOURCE} viaduct)
endif()

add_executable(shared consumer.c)
target_link_libraries(shared viaduct::viaduct)
add_executable(static consumer.c)
target_link_libraries(static viaduct::viaduct_static)
