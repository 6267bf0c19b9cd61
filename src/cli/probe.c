#include "inspect/probe.h"
#include "cli/commands.h"

static bool choose_region(const gim_arguments *arguments, gim_region *region, gim_error *err) {
    const char *text = gim_argument(arguments, "pixel");
    double pixel[2];
    if (!gim_argument_integer(arguments, "face", 0, 5, &region->face, err))
        return false;
    if (!text)
        return true;
    if (!gim_numbers_read(text, pixel, 2, 2, err)) {
        gim_error_prefix(err, "--pixel");
        return false;
    }
    if (pixel[0] < 0 || pixel[1] < 0 || pixel[0] >= region->width || pixel[1] >= region->height)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--pixel: %s is outside the %dx%d frame", text,
                        region->width, region->height);
    *region = gim_region_pixel(*region, (int)pixel[0], (int)pixel[1]);
    return true;
}

static void print_pixel(const json_t *report, gim_region pixel) {
    g_autoptr(GString) text = g_string_new(NULL);
    const json_t *prints = json_object_get(report, "prints");
    for (size_t i = 0; i < json_array_size(prints); i++)
        gim_append_print(text, json_array_get(prints, i));
    fputs(text->str, stdout);
    if (json_is_true(json_object_get(report, "more_prints")))
        printf("(later prints are over the limit of %d records)\n", GIM_MAX_RECORDS);
    gim_print_line(stdout, "%s, frame %d, pixel %d,%d: %s%s", gim_json_string(report, "pass"),
                   gim_json_int(report, "frame"), pixel.x, pixel.y, gim_json_string(report, "text"),
                   json_is_true(json_object_get(report, "finite"))
                       ? ""
                       : "  (not finite; --nan finds the cause)");
}

static void print_findings(const json_t *findings, const char *severity) {
    for (size_t i = 0; i < json_array_size(findings); i++) {
        g_autoptr(json_t) finding = json_copy(json_array_get(findings, i));
        g_autoptr(GString) text = g_string_new(NULL);
        int x = 0, y = 0, pixels = gim_json_int(finding, "pixels");
        json_unpack(finding, "{s[ii]}", "pixel", &x, &y);
        json_object_set_new(finding, "severity", json_string(severity));
        json_object_set_new(finding, "message",
                            json_sprintf("%s (%d pixel%s, first %d,%d)",
                                         gim_json_string(finding, "message"), pixels,
                                         pixels == 1 ? "" : "s", x, y));
        gim_append_diagnostic(text, finding);
        fputs(text->str, stdout);
    }
}

int gim_command_probe(const gim_arguments *arguments, gim_error *err) {
    bool wants_pixel = gim_argument(arguments, "pixel"), wants_nan = gim_argument(arguments, "nan");
    if (!wants_pixel && !wants_nan) {
        gim_error_set(err, GIM_CODE_ARGUMENT, "probe needs --pixel X,Y or --nan");
        return -1;
    }
    g_autoptr(gim_session) session = gim_cli_open(arguments, err);
    gim_stage *stage =
        session ? gim_session_draw_pass(session, gim_argument(arguments, "pass"), true, err) : NULL;
    if (!stage)
        return -1;
    g_auto(gim_build) printer = {0};
    const gim_playback *playback = session->playback;
    gim_region region = gim_region_of_stage(stage, playback, 0);
    g_autoptr(json_t) report =
        json_pack("{sosi}", "pass", gim_cli_pass_name(stage->pass), "frame", playback->frame);
    if (!choose_region(arguments, &region, err) ||
        (wants_pixel &&
         json_object_update_new(
             report, gim_probe_pixel(stage, &printer, playback, region, GIM_MAX_RECORDS, err))) ||
        (wants_nan &&
         json_object_update_new(report, gim_probe_non_finite(stage, playback, region, err))) ||
        !gim_gpu_check(session->gpu, false, err))
        return -1;

    int nan = gim_json_int(report, "nan"), inf = gim_json_int(report, "inf");
    if (gim_argument(arguments, "json")) {
        gim_print_document(report);
        return nan || inf;
    }
    if (wants_pixel)
        print_pixel(report, region);
    print_findings(json_object_get(report, "origins"), "error");
    print_findings(json_object_get(report, "undefined"), "warning");
    if (wants_nan)
        printf("%d NaN and %d infinite of %d pixels\n", nan, inf, region.width * region.height);
    return nan || inf;
}
