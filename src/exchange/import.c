#include "exchange/import.h"

#include "base/file.h"
#include "formats/channel_directives.h"
#include "formats/shadertoy_json.h"
#include "project/media_files.h"

static const char SAFE_LETTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-";

typedef struct {
    const char *folder;
    GHashTable *files;
    GHashTable *media_names; /* the name in the JSON to the one chosen here */
} importer;

/* Pass names are ours, never the file's: "Buffer A" is buffer-a.glsl. */
static char *file_of(const gim_pass *pass) {
    g_autofree char *lower = g_strdelimit(g_ascii_strdown(pass->name, -1), " ", '-');
    return g_strconcat(lower, ".glsl", NULL);
}

/* The media's own name made harmless and unique, with an extension that tells its kind. */
static const char *media_name(importer *im, const gim_input *input) {
    static const char *const EXTENSIONS[] = {[GIM_INPUT_IMAGE] = ".png",
                                             [GIM_INPUT_CUBEMAP] = ".png",
                                             [GIM_INPUT_VOLUME] = ".bin",
                                             [GIM_INPUT_AUDIO] = ".mp3",
                                             [GIM_INPUT_VIDEO] = ".mp4"};
    char *name = g_hash_table_lookup(im->media_names, input->source);
    if (name)
        return name;
    g_autofree char *base =
        g_strcanon(g_strndup(gim_media_base_name(input->source), 120), SAFE_LETTERS, '_');
    bool tells_kind =
        gim_media_kind(base) == (input->kind == GIM_INPUT_CUBEMAP ? GIM_INPUT_IMAGE : input->kind);
    name = g_strconcat(g_ascii_isalnum(*base) ? "" : "media", base,
                       tells_kind ? "" : EXTENSIONS[input->kind], NULL);
    g_autoptr(GList) taken = g_hash_table_get_values(im->media_names);
    while (g_list_find_custom(taken, name, (GCompareFunc)g_ascii_strcasecmp)) {
        g_autofree char *clashing = name;
        name = g_strconcat("x", clashing, NULL);
    }
    g_hash_table_insert(im->media_names, (char *)input->source, name);
    return name;
}

static bool copy_media(importer *im, const gim_input *input, const char *name, gim_error *err) {
    for (int face = 0; face < GIM_CUBE_FACES && input->paths[face]; face++) {
        g_autofree char *face_name = gim_media_face_name(name, face);
        GBytes *bytes = gim_file_read(input->paths[face], GIM_MAX_DATA_BYTES, err);
        if (!bytes)
            return false;
        g_hash_table_insert(im->files, gim_path_join(im->folder, face_name), bytes);
    }
    return true;
}

static bool write_input(importer *im, GString *text, const gim_input *input, gim_error *err) {
    if (!gim_input_is_file(input->kind)) {
        g_autofree char *pass_file = input->pass ? file_of(input->pass) : NULL;
        gim_channel_write(input, pass_file, text);
        return true;
    }
    const char *name = media_name(im, input);
    gim_channel_write(input, name, text);
    return copy_media(im, input, name, err);
}

static void write_heading(GString *text, const gim_project *project) {
    g_autofree char *credit = g_strdup_printf("\"%s\" by %s, shadertoy.com/view/%s", project->title,
                                              project->author, project->id);
    if (*project->title)
        g_string_append_printf(text, "// %s\n", g_strdelimit(credit, "\n\r\\", ' '));
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        g_autofree char *file = file_of(pass);
        if (pass->kind != GIM_PASS_IMAGE)
            g_string_append_printf(text, "#pragma gimbal %s \"%s\"\n",
                                   gim_choice_name(GIM_SHADERTOY_PASS_TYPES, (int)pass->kind),
                                   file);
    }
}

static void add_file(importer *im, const char *name, const char *text) {
    g_autofree char *path = gim_path_join(im->folder, name);
    gim_file_set_add_text(im->files, path, text);
}

GHashTable *gim_import_files(const gim_project *project, const char *folder, gim_error *err) {
    g_autoptr(GHashTable) files = gim_file_set_new();
    g_autoptr(GHashTable) media_names =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    importer im = {.folder = folder, .files = files, .media_names = media_names};
    GIM_EACH_POINTER (gim_pass, pass, project->passes) {
        g_autoptr(GString) text = g_string_new(NULL);
        if (pass->kind == GIM_PASS_IMAGE)
            write_heading(text, project);
        for (int channel = 0; channel < GIM_SHADERTOY_CHANNELS; channel++) {
            const gim_input *input = gim_inputs_channel(pass->inputs, channel);
            if (input && !write_input(&im, text, input, err))
                return NULL;
        }
        const gim_source *first = pass->fragment->roots->pdata[0];
        if (first != gim_pass_source(pass)) {
            add_file(&im, "common.glsl", first->text);
            g_string_append(text, "#include \"common.glsl\"\n");
        }
        g_string_append_printf(text, "%s%s", text->len ? "\n" : "", gim_pass_source(pass)->text);
        g_autofree char *name = file_of(pass);
        add_file(&im, name, text->str);
    }
    return g_steal_pointer(&files);
}
