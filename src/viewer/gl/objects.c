#include "viewer/gl/objects.h"

#include <stdio.h>

static void attach_shader(GLuint program, GLenum kind, const char *defines, const char *source) {
    const char *parts[] = {BK_SHADER_VERSION, defines, source};
    GLuint shader = glCreateShader(kind);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1024] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fprintf(stderr, "bosskit: error: OpenGL refused a shader: %s\n", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint bk_link_shaders(const char *defines, const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    attach_shader(program, GL_VERTEX_SHADER, defines, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, defines, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked) return program;
    char log[1024] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    fprintf(stderr, "bosskit: error: OpenGL could not link its shaders: %s\n", log);
    glDeleteProgram(program);
    return 0;
}

bk_texture bk_upload_texture(uint8_t *rgba, int width, int height) {
    bk_texture texture = {0, width, height, false};
    for (size_t at = 0; at < (size_t)width * (size_t)height * 4; at += 4) {
        uint8_t alpha = rgba[at + 3];
        texture.has_holes |= alpha < 255;
        for (size_t i = 0; i < 3; i++) rgba[at + i] = (uint8_t)((rgba[at + i] * alpha + 127) / 255);
    }
    glGenTextures(1, &texture.name);
    glBindTexture(GL_TEXTURE_2D, texture.name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, height, 0, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

bool bk_size_target(bk_render_target *target, int width, int height, bool with_depth) {
    if (target->color.width == width && target->color.height == height) {
        glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
        return true;
    }
    bk_free_target(target);
    target->color = (bk_texture){0, width, height, false};
    glGenTextures(1, &target->color.name);
    glBindTexture(GL_TEXTURE_2D, target->color.name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, width, height, 0, GL_RGB, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->color.name,
                           0);
    if (with_depth) {
        glGenRenderbuffers(1, &target->depth);
        glBindRenderbuffer(GL_RENDERBUFFER, target->depth);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                                  target->depth);
    }
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE) return true;
    bk_free_target(target);
    return false;
}

void bk_copy_target(const bk_render_target *from, const bk_render_target *to) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to->framebuffer);
    glBlitFramebuffer(0, 0, from->color.width, from->color.height, 0, 0, to->color.width,
                      to->color.height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void bk_free_target(bk_render_target *target) {
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteRenderbuffers(1, &target->depth);
    glDeleteTextures(1, &target->color.name);
    *target = (bk_render_target){0};
}

/* Adding is normal blending of a colour whose alpha the shader has made 0. */
void bk_set_mixing(bk_blend blend, bk_depth depth) {
    glEnable(GL_BLEND);
    glBlendFunc(blend == BK_BLEND_MULTIPLY ? GL_DST_COLOR : GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    if (depth == BK_DEPTH_IGNORED)
        glDisable(GL_DEPTH_TEST);
    else
        glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_LEQUAL);
    glDepthMask(depth == BK_DEPTH_SOLID);
}

void bk_set_attribute(GLuint index, GLint size, GLenum type, size_t stride, size_t offset) {
    glEnableVertexAttribArray(index);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer. */
    glVertexAttribPointer(index, size, type, GL_TRUE, (GLsizei)stride, (const void *)offset);
}

void bk_set_fog(GLint color_location, GLint range_location, const bk_environment *environment,
                bool fogged) {
    if (!fogged || environment->fog_most <= 0) {
        glUniform4f(color_location, 0, 0, 0, 0);
        return;
    }
    glUniform4f(color_location, bk_color_channel(environment->fog_color, 0),
                bk_color_channel(environment->fog_color, 1),
                bk_color_channel(environment->fog_color, 2), environment->fog_most);
    glUniform2f(range_location, environment->fog_near,
                1 / (environment->fog_far - environment->fog_near));
}
