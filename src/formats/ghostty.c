/* Custom shaders for the terminal Ghostty: Shadertoy's, over the terminal's picture. */
#include "formats/directives.h"
#include "formats/format.h"
#include "media/stock.h"
#include "project/media_files.h"

#define OWN_NAMES                                                                                  \
    "i((Current|Previous)Cursor(Color|Style|Visible)?|TimeCursorChange|CursorVisible|TimeFocus)"   \
    "\\b"

/* A file that declares those names, or might through an include, needs nothing from this host. */
static bool recognizes(const gim_root_file *file) {
    bool uses = gim_root_file_has(file, "Cursor", "\\b" OWN_NAMES) ||
                gim_root_file_has(file, "iTimeFocus", NULL);
    if (!uses)
        return false;
    return !gim_root_file_declares(file, OWN_NAMES) &&
           !gim_root_file_has(file, "include", "#\\s*include\\s*\"");
}

static void connect_screen(gim_project *project, gim_pass *pass) {
    gim_input screen = gim_input_for_channel(0);
    screen.kind = GIM_INPUT_IMAGE;
    screen.source = GIM_TERMINAL_PICTURE;
    screen.sampling = gim_default_sampling(false);
    screen.sampling.wrap = GIM_CLAMP;
    gim_media_find_stock(project, &screen);
    gim_inputs_put(pass->inputs, &screen);
}

static bool read_ghostty(gim_project *project, const char *text, const gim_shader_desc *desc,
                         gim_error *err) {
    gim_pass *pass = gim_add_root_image(project, text, "ghostty.glsl", err);
    if (!pass)
        return false;
    if (!gim_inputs_channel(pass->inputs, 0))
        connect_screen(project, pass);
    return gim_read_common_directives(project, err);
}

const gim_format gim_format_ghostty = {
    .name = "ghostty", .title = "Ghostty", .recognizes = recognizes, .read = read_ghostty};
