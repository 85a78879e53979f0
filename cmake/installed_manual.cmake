# usage: cmake -DDOCS=FOLDER -DHEADERS=PATH -DOUTPUT=FOLDER -P cmake/installed_manual.cmake
# Copies the manual's pages for installing. They link to files all over the checkout, of which only
# the examples, std, the editors' files and the headers are installed. PATH leads to those headers
# from the folder that holds the manual. Any other such link becomes its text and its path.
cmake_minimum_required(VERSION 3.21)

file(REMOVE_RECURSE ${OUTPUT})
file(GLOB_RECURSE pages RELATIVE ${DOCS} ${DOCS}/*.md)
foreach(page IN LISTS pages)
    file(READ ${DOCS}/${page} text)
    string(REGEX REPLACE "\\[([^][]+)\\]\\(\\.\\./\\.\\./((bench|cmake|engines|scripts|src|tests|web)/[^)]*)\\)"
           "\\1 (`\\2` in the source)" text "${text}")
    string(REPLACE "](../../include/" "](../../${HEADERS}/" text "${text}")
    file(WRITE ${OUTPUT}/${page} "${text}")
endforeach()
