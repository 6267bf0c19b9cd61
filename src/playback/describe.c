/* Playback state back to the options that reproduce it. */
#include "base/value.h"
#include "playback/options.h"

static void describe(GString *text, const char *name, const double *numbers, int count) {
    g_string_append_printf(text, " --%s ", name);
    gim_numbers_append(text, GIM_FLOAT, numbers, count);
}

char *gim_options_describe_parameters(const gim_playback *playback) {
    GString *text = g_string_new(NULL);
    g_autoptr(GList) names =
        g_list_sort(g_hash_table_get_keys(playback->parameters), (GCompareFunc)strcmp);
    for (GList *name = names; name; name = name->next) {
        g_string_append_printf(text, "%s--set %s=", text->len ? " " : "", (char *)name->data);
        const GArray *numbers = g_hash_table_lookup(playback->parameters, name->data);
        GIM_EACH (double, number, numbers) {
            g_string_append(text, text->str[text->len - 1] == '=' ? "" : ",");
            gim_scalar_append(text, gim_scalar_holds(GIM_UINT, fabs(*number)) ? GIM_INT : GIM_FLOAT,
                              *number);
        }
    }
    return g_string_free(text, false);
}

char *gim_options_describe(const gim_playback *p) {
    gim_view view = gim_camera_view(&p->camera, p->time);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "--size %dx%d", p->width, p->height);
    describe(text, "time", &p->time, 1);
    describe(text, "mouse", p->mouse, 4);
    describe(text, "orbit", (double[]){view.yaw, view.elevation, view.distance}, 3);
    describe(text, "target", (double[]){view.target[0], view.target[1], view.target[2]}, 3);
    describe(text, "roll", (double[]){view.roll}, 1);
    describe(text, "fov", (double[]){view.fov}, 1);
    describe(text, "clip", (double[]){view.near, view.far}, 2);
    g_string_append_printf(text, " --projection %s",
                           view.orthographic ? "orthographic" : "perspective");
    for (int i = 0; i < GIM_COUNT(p->model); i++)
        if (p->model[i] != (i == 6)) {
            describe(text, "model", p->model, GIM_COUNT(p->model));
            break;
        }
    g_autofree char *parameters = gim_options_describe_parameters(p);
    g_string_append_printf(text, "%s%s", *parameters ? " " : "", parameters);
    return g_string_free(text, false);
}
