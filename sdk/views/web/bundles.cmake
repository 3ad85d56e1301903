# The scripts that a flame graph needs, in the order that xhost_embed takes them.
set(XHOST_FLAME_SCRIPTS elements.js figures.js names.js flame.js)
list(TRANSFORM XHOST_FLAME_SCRIPTS PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
