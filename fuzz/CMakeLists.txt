add_library(hwfast_exercise OBJECT exercise.cpp drawing.cpp)
target_include_directories(hwfast_exercise PUBLIC ../src/hwfast/capi)

find_package(Threads REQUIRED)
add_executable(digests digests.cpp)
target_link_libraries(digests PRIVATE hwfast_exercise hwfast Threads::Threads)

if(HWFAST_SANITIZE MATCHES "fuzzer-no-link")
  add_executable(fuzz_capi capi.cpp)
  target_link_libraries(fuzz_capi PRIVATE hwfast_exercise hwfast_c)
  target_link_options(fuzz_capi PRIVATE -fsanitize=fuzzer)
endif()
