#include "inspect/records.h"

gim_region gim_region_of_stage(const gim_stage *stage, const gim_playback *playback, int face) {
    gim_region region = {.face = face};
    gim_stage_size(stage, playback, &region.frame_width, &region.frame_height);
    region.width = region.frame_width;
    region.height = region.frame_height;
    return region;
}

char *gim_site_text(const gim_assembly *assembly, int site, bool arguments_only) {
    const gim_outline *outline = assembly->fragment.outline;
    if (!gim_outline_is(outline, site + 1, "("))
        return g_strdup("");
    int first = arguments_only ? site + 2 : site,
        end = outline->partner[site + 1] + !arguments_only;
    return gim_tokens_text(outline->tokens + first, end - first);
}

json_t *gim_site_json(const gim_assembly *assembly, int site) {
    gim_error place = {0};
    gim_error_locate(&place, gim_stage_token(&assembly->fragment, site));
    json_t *object = gim_error_json(&place, "");
    json_object_del(object, "severity");
    json_object_del(object, "message");
    return object;
}

json_t *gim_value_describe(json_t *object, const gim_value *value) {
    gim_type type = gim_value_type(value);
    g_autofree char *name = gim_type_name(type);
    g_autofree char *text = gim_value_text(type, value->data);
    json_object_update_new(object, json_pack("{sssoss}", "type", name, "value",
                                             gim_value_json(type, value->data), "text", text));
    return object;
}

json_t *gim_print_json(const gim_assembly *assembly, const gim_record *record) {
    json_t *print = gim_site_json(assembly, record->site);
    g_autofree char *expression = gim_site_text(assembly, record->site, true);
    json_object_set_new(print, "expression", json_string(expression));
    return gim_value_describe(print, &record->value);
}
