file(GLOB kit_sources CONFIGURE_DEPENDS kit/*.c)
add_library(xhost-sdk STATIC ${kit_sources})
add_library(xhost::sdk ALIAS xhost-sdk)
set_target_properties(xhost-sdk PROPERTIES
  EXPORT_NAME sdk POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
target_include_directories(xhost-sdk PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(xhost-sdk PUBLIC m)

include(cmake/xhost-add-plugin.cmake)
