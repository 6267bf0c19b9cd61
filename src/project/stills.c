#include "project/stills.h"

#include "media/stock.h"
#include "project/media_files.h"

/* Flipping a cubemap also exchanges its top and bottom. */
static const char *face_path(const gim_input *input, int face) {
    enum { TOP = 2, BOTTOM = 3 };
    if (input->sampling.flip && (face == TOP || face == BOTTOM))
        return input->paths[TOP + BOTTOM - face];
    return input->paths[face];
}

/* Appends one gim_image, or a cubemap's six. */
static bool read_faces(const gim_input *input, GPtrArray *faces, gim_error *err) {
    bool is_cube = input->kind == GIM_INPUT_CUBEMAP;
    for (int face = 0; face < (is_cube ? GIM_CUBE_FACES : 1); face++) {
        const char *path = face_path(input, face);
        gim_image *image = path ? gim_image_read_full_depth(path, err)
                                : gim_stand_in_image(gim_media_base_name(input->source));
        if (!image)
            return false;
        g_ptr_array_add(faces, image);
        const gim_image *first = faces->pdata[0];
        if (is_cube && (image->width != image->height || image->width != first->width))
            return gim_fail(err, GIM_CODE_BAD_FILE,
                            "'%s' is %dx%d, but a cubemap's faces are squares of one size", path,
                            image->width, image->height);
    }
    return true;
}

/* For an RGBA image, which becomes one of floats. */
static void decode_srgb(gim_image *image) {
    gim_image_convert(image, true);
    float(*pixels)[4] = image->data;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        for (int channel = 0; channel < 3; channel++) {
            float level = pixels[i][channel];
            pixels[i][channel] =
                level <= 0.04045F ? level / 12.92F : powf((level + 0.055F) / 1.055F, 2.4F);
        }
}

static bool read_pictures(const gim_input *input, GPtrArray *faces, gim_error *err) {
    if (!read_faces(input, faces, err))
        return false;
    /* GL reads a cubemap as black unless its faces have one format. */
    bool has_floats = false;
    GIM_EACH_POINTER (gim_image, image, faces)
        has_floats |= image->is_float;
    GIM_EACH_POINTER (gim_image, image, faces) {
        if (input->sampling.is_srgb && !gim_has_extension(input->source, "hdr rgbe exr"))
            decode_srgb(image);
        else
            gim_image_convert(image, has_floats);
        if (input->sampling.flip)
            gim_image_flip(image);
    }
    return true;
}

static bool read_volume(const gim_input *input, GPtrArray *faces, gim_error *err) {
    gim_image *volume = input->paths[0] ? gim_volume_read(input->paths[0], err)
                                        : gim_stand_in_volume(gim_media_base_name(input->source));
    if (!volume)
        return false;
    g_ptr_array_add(faces, volume);
    return true;
}

GPtrArray *gim_still_read(const gim_input *input, gim_error *err) {
    g_autoptr(GPtrArray) faces = g_ptr_array_new_with_free_func((GDestroyNotify)gim_image_free);
    bool is_read = input->kind == GIM_INPUT_VOLUME ? read_volume(input, faces, err)
                                                   : read_pictures(input, faces, err);
    return is_read ? g_steal_pointer(&faces) : NULL;
}

bool gim_still_is_red_only(const gim_input *input) {
    return input->kind != GIM_INPUT_VOLUME &&
           gim_stock_is_red_only(gim_media_base_name(input->source));
}
