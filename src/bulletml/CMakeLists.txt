bk_add_part(bulletml bosskit_compiler EXPAT::EXPAT m)

# Without iconv a Japanese file still imports; only the labels in messages are garbled.
find_package(Iconv QUIET)
if(Iconv_FOUND)
    target_link_libraries(bosskit_bulletml PRIVATE Iconv::Iconv)
    target_compile_definitions(bosskit_bulletml PRIVATE BK_HAS_ICONV)
endif()
