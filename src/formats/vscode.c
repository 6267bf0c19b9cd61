/* Files that rely on a uniform which only the Shader Toy extension for VS Code declares. All else
 * of that extension is in the plain format. */
#include "formats/directives.h"
#include "formats/format.h"
#include "glsl/outline.h"

extern const gim_format gim_format_glsl;

static int mouse_buttons(const gim_frame_inputs *frame, double *values) {
    unsigned buttons = frame->playback->buttons;
    values[0] = (buttons >> GIM_BUTTON_LEFT) & 1;
    values[1] = (buttons >> GIM_BUTTON_RIGHT) & 1;
    values[2] = 0;
    values[3] = 0;
    return 4;
}

static const gim_host_uniform UNIFORMS[] = {
    {.info = {.name = "iViewMatrix",
              .type = GIM_HOST_MAT4,
              .hosts = "Shader Toy for VS Code",
              .meaning = "From the camera to the world, despite its name"},
     .flags = GIM_HOST_CAMERA,
     .same_as = "iViewMatrix"},
    {.info = {.name = "iMouseButton",
              .type = GIM_HOST_VEC(4),
              .hosts = "Shader Toy for VS Code",
              .meaning = "x is 1 while the left button is down, and y the right"},
     .compute = mouse_buttons},
    {.info = {.name = "iGlobalFrame",
              .type = GIM_HOST_INT,
              .hosts = "Shader Toy for VS Code",
              .meaning = "As iFrame"},
     .flags = GIM_HOST_ANIMATED,
     .same_as = "iFrame"},
    {.info.name = NULL},
};

static bool recognizes(const gim_root_file *file) {
    for (const gim_host_uniform *uniform = UNIFORMS; uniform->info.name; uniform++) {
        const char *name = uniform->info.name;
        g_autofree char *use = g_strdup_printf("\\b%s\\b", name);
        if (gim_root_file_has(file, name, use) && !gim_root_file_declares(file, name))
            return true;
    }
    return false;
}

/* The extension's camera starts as the identity, at the origin and facing -Z. */
static bool place_camera(gim_project *project, gim_error *err) {
    const gim_unit *image = gim_project_pass_of_kind(project, GIM_PASS_IMAGE)->fragment;
    g_autoptr(gim_outline) outline = gim_outline_scan(image->tokens, NULL);
    if (!outline || gim_outline_find(outline, "iViewMatrix") ||
        gim_directive_find(image, GIM_PRAGMA_CAMERA))
        return true;
    return gim_settings_parse(project->camera, "target", "0,0,-6", err) &&
           gim_settings_parse(project->camera, "orbit", "0,0,6", err);
}

static bool read_vscode(gim_project *project, const char *text, const gim_shader_desc *desc,
                        gim_error *err) {
    return gim_format_glsl.read(project, text, desc, err) && place_camera(project, err);
}

const gim_format gim_format_vscode = {.name = "vscode",
                                      .title = "Shader Toy for VS Code",
                                      .uniforms = UNIFORMS,
                                      .recognizes = recognizes,
                                      .read = read_vscode};
