include(${CMAKE_CURRENT_LIST_DIR}/xhost-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/xhost-add-plugin.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/xhost-embed.cmake)
# The scripts and styles that draw the views, for xhost_embed.
set(XHOST_WEB_KIT ${CMAKE_CURRENT_LIST_DIR}/web)
