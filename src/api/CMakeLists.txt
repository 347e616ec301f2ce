rb_layer(api
  json_file.cpp partial.cpp partial_reducers.cpp plan.cpp queue.cpp reduce.cpp request.cpp
  strategies.cpp tuning.cpp tuning_json.cpp)
target_link_libraries(rb_api PUBLIC rb_cuda rb_host rb_opencl nlohmann_json::nlohmann_json)
