# xhost_embed(TARGET SYMBOL FILE...) joins the files, and compiles them into the target as
# `const char SYMBOL[]` with a NUL at the end.
#
# JavaScript files are modules, listed after those that they import from. A page cannot load modules
# from itself, so they become one strict block without their import lines and export keywords.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(xhost_embed target symbol)
    set(files "")
    foreach(file IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH file)
      list(APPEND files ${file})
    endforeach()
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(OUTPUT ${source} VERBATIM
      COMMAND ${CMAKE_COMMAND} -Dsymbol=${symbol} -Dsource=${source} "-Dfiles=${files}"
        -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
    target_sources(${target} PRIVATE ${source})
  endfunction()
  return()
endif()

set(joined "")
foreach(file IN LISTS files)
  file(READ ${file} text)
  string(APPEND joined "${text}")
endforeach()
if(files MATCHES "\\.js$")
  string(REGEX REPLACE "\nimport [^;]*;" "" joined "${joined}")
  string(REPLACE "\nexport " "\n" joined "${joined}")
  set(joined "\"use strict\";\n{\n${joined}}\n")
endif()
string(HEX "${joined}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${source} "extern const char ${symbol}[];\nconst char ${symbol}[] = {\n${bytes}0};\n")
