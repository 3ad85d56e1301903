cmake_minimum_required(VERSION 3.20)
project(steps LANGUAGES C)

find_package(xhost 1.0 REQUIRED)
xhost_add_plugin(steps steps.c)
