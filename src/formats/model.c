/* A model with no shader, which a plain lit one shows. */
#include "formats/format.h"
#include "project/models.h"

static bool is_model(const gim_root_file *file) {
    return !*file->text && gim_has_extension(file->path, GIM_MODEL_EXTENSIONS);
}

static bool read_model(gim_project *project, const char *text, const gim_shader_desc *desc,
                       gim_error *err) {
    if (!project->given_model)
        project->given_model = gim_project_load_model(project, project->path, err);
    gim_pass_desc image = {.kind = GIM_PASS_IMAGE,
                           .name = "Image",
                           .source = gim_store_embedded(project->store, "mesh/plain.glsl")};
    return project->given_model && gim_project_add_pass(project, &image, err);
}

const gim_format gim_format_model = {.name = "model", .recognizes = is_model, .read = read_model};
