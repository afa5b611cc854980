cmake_minimum_required(VERSION 3.16)
project(vault CXX)

find_package(tscript 0.1 REQUIRED)

add_executable(vault main.cpp)
target_compile_features(vault PRIVATE cxx_std_17)
target_link_libraries(vault PRIVATE tscript::tscript)
