target_sources(viaduct_command PRIVATE child.c machine_json.c round_trip.c survey.c)
target_include_directories(viaduct_command PRIVATE ${PROJECT_SOURCE_DIR}/tests)
