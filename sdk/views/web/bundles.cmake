# The scripts that a flame graph needs, in the order that xhost_embed takes them.
set(XHOST_FLAME_SCRIPTS elements.js figures.js names.js place.js search.js frames.js layout.js
  flame.js)
list(TRANSFORM XHOST_FLAME_SCRIPTS PREPEND ${CMAKE_CURRENT_LIST_DIR}/)

# Gives a plugin the assets of <xhost/views/page.h>.
function(xhost_embed_page target)
  set(web ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
  set(scripts data.js addresses.js view.js parts.js latest.js health.js buckets.js histogram.js
    heat.js tails.js details.js table.js lanes.js painter.js gestures.js viewport.js timeline.js
    call.js pickers.js page.js)
  list(TRANSFORM scripts PREPEND ${web}/page/)
  xhost_embed(${target} xh_page_body ${web}/page/body.html)
  xhost_embed(${target} xh_page_style ${web}/flame.css ${web}/page/page.css ${web}/page/time.css)
  xhost_embed(${target} xh_page_script ${XHOST_FLAME_SCRIPTS} ${scripts})
endfunction()
