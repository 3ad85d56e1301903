include(${CMAKE_CURRENT_LIST_DIR}/xhost-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/xhost-add-plugin.cmake)
