#include "project/media_files.h"

#include "base/extensions.h"
#include "base/file.h"

gim_input_kind gim_media_kind(const char *path) {
    if (gim_has_extension(path, GIM_IMAGE_EXTENSIONS))
        return GIM_INPUT_IMAGE;
    if (gim_has_extension(path, GIM_AUDIO_EXTENSIONS))
        return GIM_INPUT_AUDIO;
    if (gim_has_extension(path, GIM_VIDEO_EXTENSIONS))
        return GIM_INPUT_VIDEO;
    return gim_has_extension(path, "bin") ? GIM_INPUT_VOLUME : GIM_INPUT_NONE;
}

const char *gim_media_base_name(const char *name) {
    const char *end = name + strlen(name);
    while (end > name && end[-1] != '/' && end[-1] != '\\')
        end--;
    return end;
}

char *gim_media_face_name(const char *first, int face) {
    const char *dot = strrchr(gim_media_base_name(first), '.');
    if (!face || !dot)
        return g_strdup(first);
    return g_strdup_printf("%.*s_%d%s", (int)(dot - first), first, face, dot);
}

/* What may stand for "{}" in a cubemap's name, in the order +X, -X, +Y, -Y, +Z, -Z. */
static const char *const FACE_NAMES[][GIM_CUBE_FACES] = {
    {"e", "w", "u", "d", "n", "s"},
    {"east", "west", "up", "down", "north", "south"},
    {"px", "nx", "py", "ny", "pz", "nz"},
    {"posx", "negx", "posy", "negy", "posz", "negz"},
};

static char *face_path(const char *path, int naming, int face) {
    if (!strstr(path, "{}"))
        return gim_media_face_name(path, face);
    GString *named = g_string_new(path);
    g_string_replace(named, "{}", FACE_NAMES[naming][face], 0);
    return g_string_free(named, false);
}

/* Says whether the file is there. */
static bool add_file(gim_store *store, gim_input *input, int face, const char *path) {
    if (!gim_store_probe(store, path))
        return false;
    input->paths[face] = gim_store_intern(store, path);
    input->stamp = gim_store_printf(store, "%s%s %s;", face ? input->stamp : "", path,
                                    gim_store_stamp(store, path));
    return true;
}

static bool add_faces(gim_store *store, gim_input *input, const char *path, int naming) {
    for (int face = 0; face < GIM_CUBE_FACES; face++) {
        g_autofree char *file = face_path(path, naming, face);
        if (!add_file(store, input, face, file))
            return false;
    }
    return true;
}

bool gim_media_find_at(gim_project *project, gim_input *input, const char *path) {
    if (input->kind != GIM_INPUT_CUBEMAP)
        return add_file(project->store, input, 0, path);
    int namings = strstr(path, "{}") ? GIM_COUNT(FACE_NAMES) : 1;
    for (int naming = 0; naming < namings; naming++)
        if (add_faces(project->store, input, path, naming))
            return true;
    memset(input->paths, 0, sizeof input->paths);
    return false;
}

static bool find_in(gim_project *project, gim_input *input, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return *name && gim_media_find_at(project, input, path);
}

bool gim_media_find_stock(gim_project *project, gim_input *input) {
    static const char *const SUBFOLDERS[] = {"", "a", "media/a"};
    const char *name = gim_media_base_name(input->source);
    if (!project->media_dir || gim_equal(name, ".."))
        return false;
    for (int i = 0; i < GIM_COUNT(SUBFOLDERS); i++) {
        g_autofree char *folder = g_build_filename(project->media_dir, SUBFOLDERS[i], NULL);
        if (find_in(project, input, folder, name))
            return true;
    }
    return false;
}

bool gim_media_find_within(gim_project *project, gim_input *input, const char *folder) {
    const char *names[] = {input->source, gim_media_base_name(input->source)};
    for (int i = 0; i < GIM_COUNT(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        bool found = gim_file_is_within(path, folder) && find_in(project, input, folder, names[i]);
        for (int face = 0; found && face < GIM_CUBE_FACES && input->paths[face]; face++)
            found = gim_file_is_within(input->paths[face], folder);
        if (found)
            return true;
    }
    memset(input->paths, 0, sizeof input->paths);
    return false;
}
