cmake_minimum_required(VERSION 3.20)
project(page C)
find_package(xhost REQUIRED)
include(${XHOST_WEB_KIT}/bundles.cmake)

xhost_add_plugin(page page.c)
xhost_embed(page page_style ${XHOST_WEB_KIT}/flame.css)
xhost_embed(page page_script ${XHOST_FLAME_SCRIPTS})
