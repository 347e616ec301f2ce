find_package(benchmark 1.6.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)

add_subdirectory(machine)

set(version_source ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_custom_target(rb_version BYPRODUCTS ${version_source} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${version_source}
    -DVERSION=${PROJECT_VERSION} "-DCOMPILER=${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    -DTYPE=$<CONFIG> -P ${CMAKE_CURRENT_SOURCE_DIR}/version.cmake)

rb_layer(suite
  case.cpp catalogue.cpp devices.cpp record.cpp runner.cpp timing_hazards.cpp ${version_source}
  export/exporter.cpp export/launcher.cpp
  lab/arena.cpp lab/budget.cpp lab/calibration.cpp lab/contender.cpp lab/event_timer.cpp
  lab/idle.cpp lab/inputs.cpp lab/lab.cpp lab/layout.cpp lab/probes.cpp lab/race.cpp
  lab/special_inputs.cpp lab/strategy_checks.cpp lab/timing.cpp lab/verification.cpp
  own/diagnosis.cpp own/kernel_reader.cpp own/kernel_source.cpp own/race_detector.cpp own/screen.cpp
  plan/baseline.cpp plan/check_plan.cpp plan/known_failures.cpp plan/planner.cpp plan/selection.cpp
  plan/workloads.cpp
  results/atomic_file.cpp results/benchmark_rows.cpp results/json_file.cpp
  results/result_document.cpp results/result_file.cpp
  tuning/presets.cpp tuning/search.cpp tuning/tasks.cpp tuning/tuner.cpp tuning/tuning_file.cpp
  worker/channel.cpp worker/interruption.cpp worker/messages.cpp worker/serve.cpp
  worker/worker.cpp)
add_dependencies(rb_suite rb_version)
target_link_libraries(rb_suite
  PUBLIC rb_conformance rb_data rb_machine rb_oracle
  PRIVATE rb_cuda rb_cuda_peers rb_host rb_host_peers rb_opencl rb_opencl_peers
    benchmark::benchmark nlohmann_json::nlohmann_json)
# Nothing here is hot, and full optimisation would double the time that a build takes.
target_compile_options(rb_suite PRIVATE $<$<CONFIG:Release>:-O1>)
