# What is installed and packaged. The target `product` builds all of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/bosskit)
install(TARGETS ${bk_libraries} EXPORT bosskit INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/bosskit TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)

# The manual keeps its place beside the folders that it links to.
file(GLOB_RECURSE pages CONFIGURE_DEPENDS docs/*.md)
file(RELATIVE_PATH docs_to_headers ${CMAKE_INSTALL_FULL_DOCDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(installed_pages ${PROJECT_BINARY_DIR}/installed-docs)
add_custom_command(
    OUTPUT ${installed_pages}/README.md
    COMMAND ${CMAKE_COMMAND} -DDOCS=${PROJECT_SOURCE_DIR}/docs -DHEADERS=${docs_to_headers}
            -DOUTPUT=${installed_pages} -P ${PROJECT_SOURCE_DIR}/cmake/installed_manual.cmake
    DEPENDS ${pages} cmake/installed_manual.cmake
    VERBATIM)
install(DIRECTORY ${installed_pages}/ docs/images DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs)
install(DIRECTORY examples std TYPE DOC PATTERN __pycache__ EXCLUDE)
install(DIRECTORY editors/helix editors/textmate editors/vim DESTINATION ${CMAKE_INSTALL_DOCDIR}/editors)

function(bk_install_pc pc_name pc_description)
    list(TRANSFORM ARGN PREPEND -l)
    list(JOIN ARGN " " pc_private)
    file(RELATIVE_PATH pc_to_prefix /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
    string(REGEX REPLACE "/$" "" pc_to_prefix ${pc_to_prefix})
    configure_file(cmake/bosskit.pc.in ${pc_name}.pc @ONLY)
    install(FILES ${PROJECT_BINARY_DIR}/${pc_name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()
bk_install_pc(bosskit "${PROJECT_DESCRIPTION}")

set(drop_in ${PROJECT_BINARY_DIR}/drop-in/bosskit.h ${PROJECT_BINARY_DIR}/drop-in/bosskit.c)
file(GLOB runtime_files CONFIGURE_DEPENDS src/runtime/*)
add_custom_command(
    OUTPUT ${drop_in}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${PROJECT_BINARY_DIR}/drop-in
            -P ${PROJECT_SOURCE_DIR}/cmake/drop_in.cmake
    DEPENDS ${runtime_files} include/bosskit/bosskit.h cmake/drop_in.cmake
            cmake/join_runtime.cmake LICENSE
    VERBATIM)
add_custom_target(drop_in DEPENDS ${drop_in})
install(FILES ${drop_in} DESTINATION ${CMAKE_INSTALL_DATADIR}/bosskit/drop-in)

set(programs "")
set(manual "")
if(BOSSKIT_TOOLS)
    bk_install_pc(bosskit-tools "bosskit's runtime with its compiler, replays and stage"
                  ${tool_libraries})
    bk_install_pc(bosskit-binding "bosskit for other languages and engines" ${tool_libraries} jansson)
    set_target_properties(bosskit PROPERTIES EXPORT_NAME command)
    install(TARGETS bosskit EXPORT bosskit)
    set(programs bosskit)
    if(TARGET bosskit-viewer)
        install(TARGETS bosskit-viewer)
        # cglm is all in its headers, so the viewer holds its code. This is where Debian has its licence.
        install(FILES /usr/share/doc/libcglm-dev/copyright TYPE DOC RENAME copyright-cglm OPTIONAL)
        list(APPEND programs bosskit-viewer)
    endif()
    if(NOT CMAKE_CROSSCOMPILING)
        set(manual ${PROJECT_BINARY_DIR}/bosskit.1)
        add_custom_command(
            OUTPUT ${manual}
            COMMAND ${CMAKE_COMMAND} -DBOSSKIT=$<TARGET_FILE:bosskit> -DOUTPUT=${manual}
                    -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake
            DEPENDS ${programs} cmake/man_page.cmake
            VERBATIM)
        install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    endif()
endif()

add_custom_target(product ALL DEPENDS ${manual} ${installed_pages}/README.md)
add_dependencies(product drop_in ${bk_libraries} ${programs})

write_basic_package_version_file(bosskit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT bosskit NAMESPACE bosskit:: FILE bosskit-targets.cmake DESTINATION ${package_folder})
install(FILES cmake/bosskit-config.cmake cmake/bosskit-scripts.cmake
              ${PROJECT_BINARY_DIR}/bosskit-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bosskit contributors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A language for boss fights: its compiler, softlock checker, viewer and runtime.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "fonts-dejavu-core, libgl1-mesa-dri, libexpat1-dev")
include(CPack)
