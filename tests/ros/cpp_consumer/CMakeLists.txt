cmake_minimum_required(VERSION 3.16)
project(consumer)

find_package(grasp_monitor REQUIRED)

add_executable(consumer consumer.cpp)
target_compile_features(consumer PRIVATE cxx_std_17)
target_link_libraries(consumer grasp_monitor::grasp_monitor__rosidl_generator_cpp)
