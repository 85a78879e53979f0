# Writes the table that src/compiler/source/std_files.h declares.
#   cmake -DSTD=folder -DOUTPUT=file.c [-DTABLE=another_name] -P embed_std.cmake
if(NOT TABLE)
    set(TABLE bk_std_files)
endif()
file(GLOB_RECURSE paths RELATIVE "${STD}" "${STD}/*.boss")
list(SORT paths)
set(arrays "")
set(entries "")
set(index 0)
foreach(path IN LISTS paths)
    file(READ "${STD}/${path}" hex HEX)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    # A checkout on Windows may have changed the line ends.
    string(REPLACE "0x0d," "" bytes "${bytes}")
    string(REPLACE "0x0a," "0x0a,\n" bytes "${bytes}")
    string(REGEX REPLACE "\\.boss$" "" name "${path}")
    string(REPLACE "/" "." name "${name}")
    string(APPEND arrays "static const unsigned char text_${index}[] = {\n${bytes}0};\n")
    string(APPEND entries
           "    {\"${name}\", \"std/${path}\", text_${index}, sizeof text_${index} - 1},\n")
    math(EXPR index "${index} + 1")
endforeach()
file(WRITE "${OUTPUT}" "#include \"compiler/source/std_files.h\"\n${arrays}"
       "const bk_std_file ${TABLE}[] = {\n${entries}    {NULL, NULL, NULL, 0}};\n")
