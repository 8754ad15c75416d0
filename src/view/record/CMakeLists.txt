target_sources(viaduct_view PRIVATE container.c ffmpeg.c fit.c)
target_sources(viaduct_kit PRIVATE ../../support/file_name.c)
