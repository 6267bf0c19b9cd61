#include "render/texture.h"

#include <stdatomic.h>

/* The last of the 80 units that GL 4.1 promises. Programs take theirs from the first. */
enum { SPARE_UNIT = 79 };

void gim_texture_bind_spare(const gim_texture *texture) {
    glActiveTexture(GL_TEXTURE0 + SPARE_UNIT);
    glBindTexture(texture->kind, texture->id);
}

static void create(gim_texture *texture, GLenum kind) {
    texture->kind = kind;
    glGenTextures(1, &texture->id);
    gim_texture_bind_spare(texture);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void gim_texture_clear(gim_texture *texture) {
    if (texture->id)
        glDeleteTextures(1, &texture->id);
    *texture = (gim_texture){0};
}

void gim_texture_touch(gim_texture *texture) {
    static atomic_uint_fast64_t latest;
    texture->version = atomic_fetch_add(&latest, 1) + 1;
}

static GLenum layout_of(GLenum format) {
    switch (format) {
    case GL_RGBA32UI: return GL_RGBA_INTEGER;
    case GL_DEPTH_COMPONENT24: return GL_DEPTH_COMPONENT;
    default: return GL_RGBA;
    }
}

void gim_texture_copy(gim_gpu *gpu, const gim_texture *from, const gim_texture *to) {
    gim_texture_bind_spare(to);
    for (int face = 0; face < gim_texture_faces(to); face++) {
        gim_texture_attach(gpu, from, face);
        glCopyTexSubImage2D(gim_texture_face(to->kind, face), 0, 0, 0, 0, 0,
                            MIN(from->width, to->width), MIN(from->height, to->height));
    }
}

static void zero_faces(gim_gpu *gpu, const gim_texture *texture) {
    for (int face = 0; face < gim_texture_faces(texture); face++) {
        gim_texture_attach(gpu, texture, face);
        gim_texture_zero_attached(texture);
    }
}

void gim_texture_shape(gim_gpu *gpu, gim_texture *texture, GLenum kind, GLenum format, int width,
                       int height, bool keep) {
    gim_texture old = *texture;
    if (old.kind == kind && old.format == format && old.width == width && old.height == height)
        return;
    *texture = (gim_texture){.format = format, .width = width, .height = height, .depth = 1};
    create(texture, kind);
    gim_texture_touch(texture);
    for (int face = 0; face < gim_texture_faces(texture); face++)
        glTexImage2D(gim_texture_face(kind, face), 0, (GLint)format, width, height, 0,
                     layout_of(format), GL_UNSIGNED_INT, NULL);
    if (format != GL_DEPTH_COMPONENT24)
        zero_faces(gpu, texture);
    if (keep && old.kind == GL_TEXTURE_2D && kind == GL_TEXTURE_2D)
        gim_texture_copy(gpu, &old, texture);
    gim_texture_clear(&old);
}

void gim_texture_duplicate(gim_gpu *gpu, const gim_texture *from, gim_texture *to,
                           bool has_mipmaps) {
    if (!from->id) {
        gim_texture_clear(to);
        return;
    }
    gim_texture_shape(gpu, to, from->kind, from->format, from->width, from->height, false);
    gim_texture_copy(gpu, from, to);
    to->version = from->version;
    if (has_mipmaps)
        gim_texture_make_mipmaps(to);
}

/* By the number of channels. */
static const struct {
    GLenum layout, byte_format, float_format;
} PIXEL_FORMATS[] = {
    [1] = {.layout = GL_RED, .byte_format = GL_R8, .float_format = GL_R32F},
    [2] = {.layout = GL_RG, .byte_format = GL_RG8, .float_format = GL_RG32F},
    [3] = {.layout = GL_RGB, .byte_format = GL_RGB8, .float_format = GL_RGB32F},
    [4] = {.layout = GL_RGBA, .byte_format = GL_RGBA8, .float_format = GL_RGBA32F},
};

gim_texel_format gim_texel_format_of(const gim_image *image, bool red_only) {
    int kept = red_only ? 1 : image->channels;
    return (gim_texel_format){.format = image->is_float ? PIXEL_FORMATS[kept].float_format
                                                        : PIXEL_FORMATS[kept].byte_format,
                              .layout = PIXEL_FORMATS[image->channels].layout,
                              .type = image->is_float ? GL_FLOAT : GL_UNSIGNED_BYTE};
}

void gim_texture_upload(gim_texture *texture, GLenum kind, int face, const gim_image *image,
                        bool red_only) {
    if (!texture->id)
        create(texture, kind);
    gim_texture_bind_spare(texture);
    gim_texture_touch(texture);
    gim_texel_format texel = gim_texel_format_of(image, red_only);
    texture->format = texel.format;
    texture->width = image->width;
    texture->height = image->height;
    texture->depth = image->depth;
    if (kind == GL_TEXTURE_1D)
        glTexImage1D(kind, 0, (GLint)texture->format, image->width, 0, texel.layout, texel.type,
                     image->data);
    else if (kind == GL_TEXTURE_3D)
        glTexImage3D(kind, 0, (GLint)texture->format, image->width, image->height, image->depth, 0,
                     texel.layout, texel.type, image->data);
    else
        glTexImage2D(gim_texture_face(kind, face), 0, (GLint)texture->format, image->width,
                     image->height, 0, texel.layout, texel.type, image->data);
}

void gim_texture_make_mipmaps(const gim_texture *texture) {
    gim_texture_bind_spare(texture);
    glGenerateMipmap(texture->kind);
}

void gim_texture_attach(gim_gpu *gpu, const gim_texture *texture, int face) {
    glBindFramebuffer(GL_FRAMEBUFFER, gpu->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                           gim_texture_face(texture->kind, face), texture->id, 0);
}

void gim_texture_zero_attached(const gim_texture *texture) {
    if (texture->format == GL_RGBA32UI)
        glClearBufferuiv(GL_COLOR, 0, (GLuint[4]){0});
    else
        glClearBufferfv(GL_COLOR, 0, (GLfloat[4]){0});
}

void gim_texture_read(gim_gpu *gpu, const gim_texture *texture, int face, const int rectangle[4],
                      GLenum type, void *out) {
    gim_texture_attach(gpu, texture, face);
    glReadPixels(rectangle[0], rectangle[1], rectangle[2], rectangle[3], layout_of(texture->format),
                 type, out);
}

gim_image *gim_texture_download(gim_gpu *gpu, const gim_texture *texture, int face, bool as_float) {
    gim_image *image = gim_image_new(texture->width, texture->height, 1, 4, as_float);
    gim_texture_read(gpu, texture, face, (int[]){0, 0, texture->width, texture->height},
                     as_float ? GL_FLOAT : GL_UNSIGNED_BYTE, image->data);
    return image;
}
