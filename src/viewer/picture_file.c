#include "viewer/picture_file.h"

#include "viewer/palette.h"

#include <gif_lib.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

enum { UNCHANGED = BK_PALETTE_COLORS }; /* the transparent colour */

struct bk_gif {
    bk_output output;
    GifFileType *file;
    int width, height;
    bool has_previous;
    uint8_t *previous, *indices;
};

bool bk_write_png(const char *path, const uint8_t *rgb, int width, int height,
                  bk_problem *problem) {
    bk_output output;
    if (!bk_output_open(&output, path, problem)) return false;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)width,
                       .height = (png_uint_32)height,
                       .format = PNG_FORMAT_RGB};
    /* For a failed write, bk_output_commit names the cause better than libpng does. */
    if (png_image_write_to_stdio(&image, output.file, 0, rgb, 0, NULL) || ferror(output.file))
        return bk_output_commit(&output, problem);
    bk_output_discard(&output);
    return bk_fail(problem, "cannot write %s: %s", path, image.message);
}

/* A failed write shows when the file is committed. */
static int write_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    const bk_gif *gif = file->UserData;
    fwrite(bytes, 1, (size_t)count, gif->output.file);
    return count;
}

static bool write_header(const bk_gif *gif) {
    static const GifByteType for_ever[] = {1, 0, 0};
    EGifSetGifVersion(gif->file, true);
    return EGifPutScreenDesc(gif->file, gif->width, gif->height, 8, 0, NULL) &&
           EGifPutExtensionLeader(gif->file, APPLICATION_EXT_FUNC_CODE) &&
           EGifPutExtensionBlock(gif->file, 11, "NETSCAPE2.0") &&
           EGifPutExtensionBlock(gif->file, sizeof for_ever, for_ever) &&
           EGifPutExtensionTrailer(gif->file);
}

bk_gif *bk_open_gif(const char *path, int width, int height, bk_problem *problem) {
    bk_gif *gif = calloc(1, sizeof *gif);
    if (gif && !bk_output_open(&gif->output, path, problem)) {
        free(gif);
        return NULL;
    }
    if (gif) {
        gif->width = width;
        gif->height = height;
        gif->previous = malloc((size_t)width * (size_t)height * 3);
        gif->indices = malloc((size_t)width * (size_t)height);
        gif->file = EGifOpen(gif, write_bytes, NULL);
        if (gif->previous && gif->indices && gif->file && write_header(gif)) return gif;
    }
    bk_discard_gif(gif);
    bk_fail(problem, "cannot write %s: out of memory", path);
    return NULL;
}

static bool write_frame(const bk_gif *gif, uint8_t palette[BK_PALETTE_COLORS][3], int delay) {
    GifColorType colors[256] = {{0}};
    for (int i = 0; i < BK_PALETTE_COLORS; i++)
        colors[i] = (GifColorType){palette[i][0], palette[i][1], palette[i][2]};
    ColorMapObject map = {.ColorCount = 256, .BitsPerPixel = 8, .Colors = colors};
    GraphicsControlBlock control = {
        .DisposalMode = DISPOSE_DO_NOT, .DelayTime = delay, .TransparentColor = UNCHANGED};
    GifByteType bytes[4];
    EGifGCBToExtension(&control, bytes);
    /* giflib keeps a copy of the last frame's map, and some versions leak it. */
    GifFreeMapObject(gif->file->Image.ColorMap);
    gif->file->Image.ColorMap = NULL;
    return EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, sizeof bytes, bytes) &&
           EGifPutImageDesc(gif->file, 0, 0, gif->width, gif->height, false, &map) &&
           EGifPutLine(gif->file, gif->indices, gif->width * gif->height);
}

bool bk_add_to_gif(bk_gif *gif, const uint8_t *rgb, int delay, bk_problem *problem) {
    size_t pixels = (size_t)gif->width * (size_t)gif->height;
    uint8_t palette[BK_PALETTE_COLORS][3];
    if (!bk_reduce_colors(rgb, pixels, palette, gif->indices))
        return bk_fail(problem, "cannot write %s: out of memory", gif->output.path);
    for (size_t i = 0; gif->has_previous && i < pixels; i++)
        if (memcmp(rgb + 3 * i, gif->previous + 3 * i, 3) == 0) gif->indices[i] = UNCHANGED;
    memcpy(gif->previous, rgb, pixels * 3);
    gif->has_previous = true;
    return write_frame(gif, palette, delay) ||
           bk_fail(problem, "cannot write %s: %s", gif->output.path,
                   GifErrorString(gif->file->Error));
}

bool bk_commit_gif(bk_gif *gif, bk_problem *problem) {
    EGifCloseFile(gif->file, NULL);
    gif->file = NULL;
    bool written = bk_output_commit(&gif->output, problem);
    bk_discard_gif(gif);
    return written;
}

void bk_discard_gif(bk_gif *gif) {
    if (!gif) return;
    if (gif->file) EGifCloseFile(gif->file, NULL);
    bk_output_discard(&gif->output);
    free(gif->previous);
    free(gif->indices);
    free(gif);
}
