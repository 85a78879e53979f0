# add_once(runtime/FILE) adds a file, and the headers that it includes, to the global property `joined`.
get_filename_component(root ${CMAKE_CURRENT_LIST_DIR} DIRECTORY)
set(include_line "#include \"(runtime/[A-Za-z0-9_./]+)\"[^\n]*\n")

# Goes before the joined text. Pasted in, a header's inline functions count as the file's own,
# and some are only for the tools.
set(pragma "#ifdef __clang__\n#pragma clang diagnostic ignored \"-Wunused-function\"\n#endif\n")

function(has_guard path result)
    file(STRINGS ${root}/src/${path} guards REGEX "^#ifndef BK_[A-Z0-9_]+_H$")
    set(${result} "${guards}" PARENT_SCOPE)
endfunction()

# A file's text with its own includes resolved. A header with a guard is added to the output first,
# once; any other is a template, and is pasted where it is included.
function(expand path result)
    file(READ ${root}/src/${path} text)
    string(REPLACE "#include <bosskit/bosskit.h>\n" "" text "${text}")
    while(text MATCHES "${include_line}")
        set(line "${CMAKE_MATCH_0}")
        set(header "${CMAKE_MATCH_1}")
        set(pasted "")
        has_guard(${header} guarded)
        if(guarded)
            add_once(${header})
        else()
            expand(${header} pasted)
        endif()
        string(REPLACE "${line}" "${pasted}" text "${text}")
    endwhile()
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

function(add_once path)
    get_property(added GLOBAL PROPERTY added_${path})
    if(NOT added)
        set_property(GLOBAL PROPERTY added_${path} TRUE)
        expand(${path} text)
        set_property(GLOBAL APPEND_STRING PROPERTY joined "\n/* ======== ${path} ======== */\n${text}")
    endif()
endfunction()
