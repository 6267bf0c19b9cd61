/* Textures, as inputs and as targets. */
#pragma once

#include "project/project.h"
#include "render/gpu.h"

/* Zero is no texture. */
typedef struct {
    GLuint id;
    GLenum kind;   /* GL_TEXTURE_2D, _3D or _CUBE_MAP */
    GLenum format; /* sized */
    int width, height, depth;
    uint64_t version; /* unique to these contents */
} gim_texture;

void gim_texture_clear(gim_texture *texture);
/* Binds it for setting up, on a unit that no program uses. */
void gim_texture_bind_spare(const gim_texture *texture);
/* Notes that the contents have changed. */
void gim_texture_touch(gim_texture *texture);

/* Copies the overlap of two 2D textures or two cubes, unscaled. */
void gim_texture_copy(gim_gpu *gpu, const gim_texture *from, const gim_texture *to);

/* Makes the texture a target of this kind, format and size, if it is not one already. New texels
 * are zero; with `keep`, the overlap with the old contents is copied unscaled. */
void gim_texture_shape(gim_gpu *gpu, gim_texture *texture, GLenum kind, GLenum format, int width,
                       int height, bool keep);

/* Makes `to` a target with the shape, contents and version of `from`, which may be no texture. */
void gim_texture_duplicate(gim_gpu *gpu, const gim_texture *from, gim_texture *to,
                           bool has_mipmaps);

/* Makes a 2D texture at least this large. It never shrinks, so that tiles can share it. */
static inline void gim_texture_grow(gim_gpu *gpu, gim_texture *texture, GLenum format, int width,
                                    int height) {
    gim_texture_shape(gpu, texture, GL_TEXTURE_2D, format, MAX(texture->width, width),
                      MAX(texture->height, height), false);
}

/* How a texture stores an image, and how that lies in memory. */
typedef struct {
    GLenum format, layout, type;
} gim_texel_format;

gim_texel_format gim_texel_format_of(const gim_image *image, bool red_only);

/* Row 0 of the image goes to v = 0. `red_only` drops the other channels. */
void gim_texture_upload(gim_texture *texture, GLenum kind, int face, const gim_image *image,
                        bool red_only);
void gim_texture_make_mipmaps(const gim_texture *texture);

/* Makes the texture the one target for drawing, and the source for reading. */
void gim_texture_attach(gim_gpu *gpu, const gim_texture *texture, int face);
/* Zeroes the attached texture, within the scissor if that is on. */
void gim_texture_zero_attached(const gim_texture *texture);

/* Reads RGBA, bottom row first, as GL_UNSIGNED_BYTE, GL_FLOAT or GL_UNSIGNED_INT. The rectangle is
 * x, y, width and height. */
void gim_texture_read(gim_gpu *gpu, const gim_texture *texture, int face, const int rectangle[4],
                      GLenum type, void *out);
/* All of one face. */
gim_image *gim_texture_download(gim_gpu *gpu, const gim_texture *texture, int face, bool as_float);

static inline GLint gim_wrap_mode(gim_wrap wrap) {
    static const GLint MODES[] = {[GIM_REPEAT] = GL_REPEAT,
                                  [GIM_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [GIM_MIRROR] = GL_MIRRORED_REPEAT};
    return MODES[wrap];
}

static inline GLint gim_filter_mode(gim_filter filter) {
    static const GLint MODES[] = {[GIM_NEAREST] = GL_NEAREST,
                                  [GIM_LINEAR] = GL_LINEAR,
                                  [GIM_NEAREST_MIPMAP_NEAREST] = GL_NEAREST_MIPMAP_NEAREST,
                                  [GIM_LINEAR_MIPMAP_NEAREST] = GL_LINEAR_MIPMAP_NEAREST,
                                  [GIM_NEAREST_MIPMAP_LINEAR] = GL_NEAREST_MIPMAP_LINEAR,
                                  [GIM_LINEAR_MIPMAP_LINEAR] = GL_LINEAR_MIPMAP_LINEAR};
    return MODES[filter];
}

/* For an input that is not a pass or a spectrum. */
static inline GLenum gim_texture_kind_of(const gim_input *input) {
    switch (input->kind) {
    case GIM_INPUT_CUBEMAP: return GL_TEXTURE_CUBE_MAP;
    case GIM_INPUT_VOLUME: return GL_TEXTURE_3D;
    default: return GL_TEXTURE_2D;
    }
}

/* What a pass of that format draws into. `keeps_floats` decides for GIM_FORMAT_DISPLAY. */
static inline GLenum gim_target_format(gim_pixel_format format, bool keeps_floats) {
    switch (format) {
    case GIM_FORMAT_RGBA8: return GL_RGBA8;
    case GIM_FORMAT_RGBA16F: return GL_RGBA16F;
    case GIM_FORMAT_DISPLAY: return keeps_floats ? GL_RGBA32F : GL_RGBA8;
    default: return GL_RGBA32F;
    }
}

/* The name of one face, or of a texture that has only one. */
static inline GLenum gim_texture_face(GLenum kind, int face) {
    return kind == GL_TEXTURE_CUBE_MAP ? (GLenum)(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face) : kind;
}

static inline int gim_texture_faces(const gim_texture *texture) {
    return texture->kind == GL_TEXTURE_CUBE_MAP ? 6 : 1;
}
