cmake_minimum_required(VERSION 3.20)
project(describe_page LANGUAGES C)

find_package(hwfast 0.1 REQUIRED)
add_executable(describe_page describe_page.c)
target_link_libraries(describe_page PRIVATE hwfast::hwfast)
