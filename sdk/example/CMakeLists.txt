cmake_minimum_required(VERSION 3.20)
project(slowest LANGUAGES C)

find_package(xhost 1.0 REQUIRED)
xhost_add_plugin(slowest slowest.c)
