/* The source file that `bosskit build` writes: an image as an array, or as native code. */
#include "playback/files/c_export.h"

#include "compiler/image_parts.h"
#include "playback/files/c_native.h"
#include "runtime/native_fight.h"

size_t bk_world_size(const bk_program *program, bool looks) {
    bk_def def = {.image = program->image, .image_size = program->image_size, .looks = looks};
    return bk_memory_size(&def);
}

static const char bytes_macro[] =
    "/* Four bytes of the image's strings, which lie in memory order. */\n"
    "#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__\n"
    "#define BK_BYTES(a, b, c, d) 0x##a##b##c##d\n"
    "#else\n"
    "#define BK_BYTES(a, b, c, d) 0x##d##c##b##a\n"
    "#endif\n\n";

/* The rest of an array's definition: a header, and the sections that it counts. */
static void add_words(bk_buffer *source, const bk_image *header, const bk_image *image) {
    uint32_t written = 0;
    for (int section = -1; section < BK_SECTION_COUNT; section++) {
        const uint32_t *words =
            section < 0 ? (const void *)header : bk_section_of(image, (bk_section)section);
        size_t size = section < 0
                          ? sizeof *header
                          : (size_t)header->sections[section].count * bk_section_widths[section];
        bool is_text = section == BK_SECTION_STRINGS;
        for (const uint32_t *word = words; word < words + size / sizeof *words; word++) {
            const unsigned char *bytes = (const unsigned char *)word;
            bk_buffer_add(source, written++ % (is_text ? 4 : 8) == 0 ? "\n    " : " ");
            if (is_text)
                bk_buffer_print(source, "BK_BYTES(%02X,%02X,%02X,%02X),", bytes[0], bytes[1],
                                bytes[2], bytes[3]);
            else
                bk_buffer_print(source, "0x%X,", *word);
        }
    }
    bk_buffer_add(source, "\n};\n\n#undef BK_BYTES\n");
}

void bk_add_c_image(bk_buffer *source, const bk_program *program, const char *name) {
    bk_buffer identifier = {0};
    bk_add_c_image_name(&identifier, name);
    const bk_image *image = program->image;
    const char *array = bk_buffer_text(&identifier);
    bk_buffer_print(source, BK_GENERATED_MARK "#include <stdint.h>\n\n%s", bytes_macro);
    bk_buffer_print(source,
                    "#ifdef __cplusplus\nextern \"C\" const uint32_t %s[%u];\n#endif\n\n"
                    "const uint32_t %s[%u] = {",
                    array, image->words, array, image->words);
    add_words(source, image, image);
    source->failed |= identifier.failed;
    bk_buffer_free(&identifier);
}

/* In a native build, the image's name is that of a bk_native_fight. As an array of one, it is used
 * just as the array of words is. */
void bk_add_native_declaration(bk_buffer *out, const char *array) {
    bk_buffer_print(out,
                    "struct %s {\n    uint32_t magic, version;\n    const void *self, *code;\n};\n"
                    "extern const struct %s %s[1];\n\n",
                    array, array, array);
}

/* The stamp stays, so that the image and the native code take each other's snapshots. */
static bk_image without_optimised_code(const bk_image *image) {
    bk_image header = *image;
    header.sections[BK_SECTION_OPTIMISED].count = header.sections[BK_SECTION_ENTRIES].count = 0;
    bk_place_sections(&header);
    return header;
}

void bk_add_c_native(bk_buffer *source, const bk_program *program, const char *name,
                     const char *prelude) {
    bk_buffer identifier = {0};
    bk_add_c_image_name(&identifier, name);
    const bk_image header = without_optimised_code(program->image);
    const char *array = bk_buffer_text(&identifier);
    bk_buffer_add(source, BK_GENERATED_MARK);
    bk_buffer_add(source, prelude);
    bk_buffer_print(source, "\n/* ======== the fight ======== */\n\n%s", bytes_macro);
    bk_buffer_print(source, "static const uint32_t %s_words[%u] = {", array, header.words);
    add_words(source, &header, program->image);
    bk_buffer_add(source, "\n");
    bk_add_native_touch(source, program->image, array);
    bk_add_native_code(source, program->image, array, &header);
    bk_add_native_frame(source, program->image, array);
    bk_buffer_print(source,
                    "\nstatic const bk_native_code %s_code = {\n"
                    "    %s_words, %s_run, %s_frame, sizeof(bk_machine), BK_IS_SMALL};\n\n",
                    array, array, array, array);
    bk_add_native_declaration(source, array);
    bk_buffer_print(
        source, "const struct %s %s[1] = {{BK_NATIVE_MAGIC, BK_IMAGE_VERSION, %s, &%s_code}};\n",
        array, array, array, array);
    source->failed |= identifier.failed;
    bk_buffer_free(&identifier);
}
