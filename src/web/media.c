/* Textures and meshes, as the very bytes that the renderer gives GL. A browser's own decoders would
 * apply colour profiles, premultiply alpha and round to 8 bits. */
#include <libdeflate.h>

#include "project/media_files.h"
#include "project/shapes.h"
#include "project/stills.h"
#include "render/mesh.h"
#include "web/writer.h"

enum { NO_INDEX = -1, DEFLATE_LEVEL = 6 };

/* Subtracting each texel or vertex from the next leaves small numbers, which deflate well. */
static json_t *pack(gim_page_writer *writer, const void *data, size_t size, size_t stride) {
    const uint8_t *bytes = data;
    g_autofree uint8_t *differences = g_malloc(MAX(size, 1));
    for (size_t i = 0; i < size; i++)
        differences[i] = bytes[i] - (i < stride ? 0 : bytes[i - stride]);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(DEFLATE_LEVEL);
    if (!compressor)
        g_error("there is no memory for a compressor");
    size_t room = libdeflate_zlib_compress_bound(compressor, size);
    g_autofree uint8_t *deflated = g_malloc(room);
    size_t deflated_size = libdeflate_zlib_compress(compressor, differences, size, deflated, room);
    libdeflate_free_compressor(compressor);
    writer->packed_size += deflated_size;
    g_autofree char *text = g_base64_encode(deflated, deflated_size);
    return json_pack("{s:i, s:s}", "stride", (int)stride, "data", text);
}

/* A browser cannot hold much more than this as one string. */
static bool check_size(const gim_page_writer *writer, const char *name, gim_error *err) {
    if (writer->packed_size <= GIM_MAX_DATA_BYTES)
        return true;
    return gim_fail(err, GIM_CODE_LIMIT,
                    "with '%s', the page's textures and models are over the limit of %d MiB", name,
                    GIM_MAX_DATA_BYTES >> 20);
}

static int find(const gim_page_writer *writer, const char *key) {
    return GPOINTER_TO_INT(g_hash_table_lookup(writer->indices, key)) - 1;
}

/* Takes `json`, and returns its index. */
static int append(gim_page_writer *writer, json_t *list, const char *key, json_t *json) {
    json_array_append_new(list, json);
    int count = (int)json_array_size(list);
    g_hash_table_insert(writer->indices, g_strdup(key), GINT_TO_POINTER(count));
    return count - 1;
}

/* WebGL, unlike GL, will not drop the other channels itself. */
static void keep_red(gim_image *image) {
    size_t sample_size = image->is_float ? sizeof(float) : 1;
    char *samples = image->data;
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        memmove(samples + i * sample_size, samples + i * image->channels * sample_size,
                sample_size);
    image->channels = 1;
}

static json_t *texture_json(gim_page_writer *writer, GLenum kind, const gim_image *const *faces,
                            guint count) {
    const gim_image *first = faces[0];
    size_t row_size = gim_image_row_size(first);
    json_t *packed = json_array();
    for (guint face = 0; face < count; face++)
        json_array_append_new(packed, pack(writer, faces[face]->data,
                                           row_size * first->height * first->depth,
                                           row_size / first->width));
    gim_texel_format texel = gim_texel_format_of(first, false);
    json_t *json = json_object();
    json_object_set_new(json, "kind", json_integer(kind));
    json_object_set_new(json, "format", json_integer(texel.format));
    json_object_set_new(json, "layout", json_integer(texel.layout));
    json_object_set_new(json, "type", json_integer(texel.type));
    json_object_set_new(json, "width", json_integer(first->width));
    json_object_set_new(json, "height", json_integer(first->height));
    json_object_set_new(json, "depth", json_integer(first->depth));
    json_object_set_new(json, "faces", packed);
    return json;
}

/* The image must last as long as the writer. */
static int add_image(gim_page_writer *writer, const gim_image *image) {
    g_autofree char *key = g_strdup_printf("image %p", (const void *)image);
    if (find(writer, key) != NO_INDEX)
        return find(writer, key);
    return append(writer, writer->textures, key, texture_json(writer, GL_TEXTURE_2D, &image, 1));
}

int gim_page_add_texture(gim_page_writer *writer, const gim_input *input, gim_error *err) {
    if (input->kind == GIM_INPUT_MEMORY)
        return add_image(writer, input->image);
    g_autofree char *key =
        g_strdup_printf("file %d %d %d %s", input->kind, input->sampling.flip,
                        input->sampling.is_srgb, input->paths[0] ? input->stamp : input->source);
    if (find(writer, key) != NO_INDEX)
        return find(writer, key);
    g_autoptr(GPtrArray) faces = gim_still_read(input, err);
    if (!faces)
        return NO_INDEX;
    if (gim_still_is_red_only(input))
        GIM_EACH_POINTER (gim_image, face, faces)
            keep_red(face);
    for (int face = 0; face < GIM_CUBE_FACES && input->paths[face]; face++)
        gim_page_add_file(writer, input->paths[face]);
    json_t *json = texture_json(writer, gim_texture_kind_of(input),
                                (const gim_image *const *)faces->pdata, faces->len);
    int index = append(writer, writer->textures, key, json);
    return check_size(writer, input->source, err) ? index : NO_INDEX;
}

json_t *gim_page_sampling(gim_filter min_filter, gim_filter mag_filter, const gim_wrap wraps[2]) {
    return json_pack("{s:i, s:i, s:[i, i]}", "minFilter", gim_filter_mode(min_filter), "magFilter",
                     gim_filter_mode(mag_filter), "wraps", gim_wrap_mode(wraps[0]),
                     gim_wrap_mode(wraps[1]));
}

static json_t *part_json(const gim_model_part *part) {
    return json_pack("{s:i, s:i, s:i}", "mode", gim_part_mode(part), "first", part->first, "count",
                     part->count);
}

/* Takes `parts`. */
static json_t *mesh_json(gim_page_writer *writer, const GArray *vertices, const GArray *indices,
                         json_t *parts) {
    json_t *packed_vertices =
        pack(writer, vertices->data, vertices->len * sizeof(gim_vertex), sizeof(gim_vertex));
    json_t *packed_indices =
        pack(writer, indices->data, indices->len * sizeof(uint32_t), sizeof(uint32_t));
    return json_pack("{s:o, s:o, s:o}", "parts", parts, "vertices", packed_vertices, "indices",
                     packed_indices);
}

static json_t *shape_json(gim_page_writer *writer, gim_mesh_kind kind) {
    g_autoptr(GArray) vertices = GIM_ARRAY(gim_vertex);
    g_autoptr(GArray) indices = GIM_ARRAY(uint32_t);
    gim_model_part whole = gim_shape_build(kind, vertices, indices);
    return mesh_json(writer, vertices, indices, json_pack("[o]", part_json(&whole)));
}

static json_t *model_json(gim_page_writer *writer, const gim_model *model, bool has_textures) {
    json_t *parts = json_array();
    GIM_EACH (gim_model_part, part, model->parts) {
        json_t *json = part_json(part);
        json_array_append_new(parts, json);
        if (!has_textures || part->texture == GIM_NO_TEXTURE)
            continue;
        json_t *input = gim_page_sampling(GIM_LINEAR_MIPMAP_LINEAR, GIM_LINEAR, part->wraps);
        int texture = add_image(writer, model->textures->pdata[part->texture]);
        json_object_set_new(input, "texture", json_integer(texture));
        json_object_set_new(json, "baseColor", input);
    }
    GIM_EACH (gim_model_file, file, model->files) {
        bool is_left_out = !has_textures && gim_media_kind(file->path) == GIM_INPUT_IMAGE;
        if (!is_left_out && gim_path_is_taken(file->path))
            gim_page_add_file(writer, file->path);
    }
    return mesh_json(writer, model->vertices, model->indices, parts);
}

int gim_page_add_mesh(gim_page_writer *writer, gim_mesh_draw draw, bool has_textures,
                      gim_error *err) {
    g_autofree char *key = g_strdup_printf("mesh %d %p %d", draw.kind, (const void *)draw.model,
                                           draw.model && has_textures);
    if (find(writer, key) != NO_INDEX)
        return find(writer, key);
    if (!draw.model)
        return append(writer, writer->meshes, key, shape_json(writer, draw.kind));
    int index = append(writer, writer->meshes, key, model_json(writer, draw.model, has_textures));
    const GArray *files = draw.model->files;
    const char *name = files->len ? g_array_index(files, gim_model_file, 0).path : "a mesh";
    return check_size(writer, name, err) ? index : NO_INDEX;
}

json_t *gim_page_attributes(void) {
    json_t *list = json_array();
    for (int location = 0; location < GIM_COUNT(GIM_VERTEX_ATTRIBUTES); location++) {
        const gim_vertex_attribute *attribute = &GIM_VERTEX_ATTRIBUTES[location];
        json_array_append_new(list, json_pack("{s:i, s:i, s:i, s:i}", "location", location, "size",
                                              attribute->size, "type", attribute->type, "offset",
                                              (int)attribute->offset));
    }
    return list;
}
