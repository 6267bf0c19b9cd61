/* Refuses the files that Assimp would hang on, or would read wrongly with no complaint. */
#include "base/json.h"
#include "media/model.h"

/* Assimp takes no notice of these, and would give wrong shapes or no pictures. */
static const char UNREAD_EXTENSIONS[] = "KHR_mesh_quantization EXT_meshopt_compression "
                                        "KHR_meshopt_compression EXT_mesh_gpu_instancing "
                                        "KHR_texture_basisu EXT_texture_webp EXT_texture_avif";

/* A file that is not valid JSON is left for Assimp to refuse. */
static bool check_gltf(const char *text, size_t size, const char *path, gim_error *err) {
    enum { GLB_JSON_START = 20 };
    size_t start = size > GLB_JSON_START && g_str_has_prefix(text, "glTF") ? GLB_JSON_START : 0;
    g_autoptr(json_t) document =
        json_loadb(text + start, size - start, JSON_DISABLE_EOF_CHECK, NULL);
    const json_t *required = json_object_get(document, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && gim_one_of(name, UNREAD_EXTENSIONS))
            return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' needs %s, which gimbal cannot read", path,
                            name);
    }
    return true;
}

static size_t count_lines(const char *text, size_t size) {
    size_t count = size && text[size - 1] != '\n';
    for (size_t i = 0; i < size; i++)
        count += text[i] == '\n';
    return count;
}

static int size_of_type(const char *type) {
    if (gim_one_of(type, "char uchar int8 uint8"))
        return 1;
    if (gim_one_of(type, "short ushort int16 uint16"))
        return 2;
    return gim_one_of(type, "double float64") ? 8 : 4;
}

typedef struct {
    double elements;
    bool has_faces;
    double bytes; /* the fewest that they take in a binary file */
} ply_size;

static ply_size measure_ply(const char *header) {
    g_auto(GStrv) lines = g_strsplit_set(header, "\r\n", -1);
    ply_size size = {0};
    double count = 0;
    for (char **line = lines; *line; line++) {
        g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(*line), G_REGEX_RAW, 0);
        guint length = g_strv_length(words);
        if (length == 3 && gim_equal(words[0], "element")) {
            count = fabs(g_ascii_strtod(words[2], NULL));
            size.elements += count;
            size.has_faces |= count > 0 && gim_one_of(words[1], "face tristrips");
        } else if (length == 3 && gim_equal(words[0], "property")) {
            size.bytes += count * size_of_type(words[1]);
        } else if (length == 5 && gim_equal(words[0], "property")) {
            int fewest = g_str_has_prefix(words[4], "vertex_ind") ? 3 : 0;
            size.bytes += count * (size_of_type(words[2]) + fewest * size_of_type(words[3]));
        }
    }
    return size;
}

/* Assimp trusts the header's counts. */
static bool check_ply(const char *text, size_t size, const char *path, bool *is_point_cloud,
                      gim_error *err) {
    const char *last_line = strstr(text, "\nend_header");
    const char *end = last_line ? strchr(last_line + 1, '\n') : NULL;
    if (!end)
        return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' is not a valid model: it has no end_header",
                        path);
    g_autofree char *header = g_strndup(text, end - text);
    ply_size needed = measure_ply(header);
    if (!(needed.elements <= 2.0 * GIM_MAX_TRIANGLES))
        return gim_fail(err, GIM_CODE_LIMIT, "'%s' is over the limit of %d triangles", path,
                        GIM_MAX_TRIANGLES);
    *is_point_cloud = !needed.has_faces;
    size_t rest = size - strlen(header) - 1;
    bool is_whole = strstr(header, "format ascii")
                        ? needed.elements <= (double)count_lines(end + 1, rest)
                        : needed.bytes <= (double)rest;
    return is_whole ||
           gim_fail(err, GIM_CODE_BAD_FILE, "'%s' is not a valid model: it is cut short", path);
}

bool gim_model_check(GBytes *file, const char *path, bool *is_point_cloud, gim_error *err) {
    const char *text = g_bytes_get_data(file, NULL);
    size_t size = g_bytes_get_size(file);
    if (!size)
        return gim_fail(err, GIM_CODE_BAD_FILE, "'%s' is empty", path);
    if (gim_has_extension(path, "ply"))
        return check_ply(text, size, path, is_point_cloud, err);
    return !gim_has_extension(path, "gltf glb") || check_gltf(text, size, path, err);
}
