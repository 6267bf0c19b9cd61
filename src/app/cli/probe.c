#include "cli/commands.h"
#include "cli/documents.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_probe, gim_result_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_nan_report, gim_result_free)

/* The --pixel of the --pass, or all of it. */
static bool choose_area(const gim_arguments *arguments, const gim_shader *shader, gim_area *area,
                        gim_error *err) {
    const gim_expression_info *shown = gim_shader_expression(shader);
    int pass = shown ? shown->pass : gim_shader_find_pass(shader, arguments->pass, err);
    if (pass < 0)
        return false;
    gim_pass_info info = gim_shader_pass(shader, pass);
    *area = (gim_area){
        .pass = pass, .face = arguments->face.value, .width = info.width, .height = info.height};
    if (!arguments->pixel.text)
        return true;
    return gim_cli_narrow_to_pixel(shader, &arguments->pixel, area, err);
}

static void print_pixel(const gim_probe_summary *summary) {
    const gim_probe *pixel = summary->pixel;
    g_autoptr(GString) prints = g_string_new(NULL);
    for (size_t i = 0; i < pixel->print_count; i++)
        gim_append_print(prints, &pixel->prints[i]);
    fputs(prints->str, stdout);
    if (pixel->has_more_prints)
        printf("(later prints are over the limit of %d records)\n", GIM_MAX_RECORDS);
    g_autofree char *color = gim_format_value(&pixel->color);
    gim_print_line(stdout, "%s, frame %d, pixel %d,%d: %s%s", summary->pass, summary->frame,
                   pixel->x, pixel->y, color,
                   pixel->is_finite ? "" : "  (not finite; --nan finds the cause)");
}

static void print_findings(const gim_nan_report *report, gim_severity severity) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < report->finding_count; i++) {
        const gim_finding *finding = &report->findings[i];
        gim_diagnostic diagnostic = finding->diagnostic;
        if (diagnostic.severity != severity)
            continue;
        g_autofree char *message =
            g_strdup_printf("%s (%d pixel%s, first %d,%d)", diagnostic.message, finding->pixels,
                            finding->pixels == 1 ? "" : "s", finding->x, finding->y);
        diagnostic.message = message;
        gim_append_diagnostic(text, &diagnostic);
    }
    fputs(text->str, stdout);
}

static void print_summary(const gim_probe_summary *summary, const gim_area *area) {
    if (summary->pixel)
        print_pixel(summary);
    if (!summary->nan)
        return;
    print_findings(summary->nan, GIM_SEVERITY_ERROR);
    print_findings(summary->nan, GIM_SEVERITY_WARNING);
    printf("%d NaN and %d infinite of %d pixels\n", summary->nan->nan_pixels,
           summary->nan->infinite_pixels, area->width * area->height);
}

static void print_sample(const gim_probe_summary *summary) {
    const gim_expression_info *expression = summary->expression;
    g_autofree char *value =
        summary->sample.is_reached ? gim_format_value(&summary->sample.value) : NULL;
    g_autofree char *result = value
                                  ? g_strdup_printf("%s = %s", expression->text, value)
                                  : g_strdup_printf("line %d did not run", expression->range.line);
    gim_print_line(stdout, "%s, frame %d, pixel %d,%d: %s", summary->pass, summary->frame,
                   summary->pixel->x, summary->pixel->y, result);
}

static bool probe_expression(const gim_arguments *arguments, gim_shader *shader,
                             const gim_area *area, gim_error *err) {
    gim_probe_summary summary = {.pass = gim_cli_pass_name(shader, area->pass),
                                 .frame = gim_shader_playback(shader).frame,
                                 .expression = gim_shader_expression(shader)};
    if (!gim_shader_sample_expression(shader, area, &summary.sample, err))
        return false;
    gim_probe pixel = {
        .x = area->x, .y = area->y, .color = summary.sample.color, .is_finite = true};
    for (int i = 0; i < pixel.color.rows; i++)
        pixel.is_finite &= isfinite(pixel.color.data[i]) != 0;
    summary.pixel = &pixel;
    if (arguments->json)
        gim_document_probe(&summary);
    else
        print_sample(&summary);
    return true;
}

bool gim_command_probe(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (!arguments->pixel.text && !arguments->nan)
        return gim_fail(err, GIM_CODE_ARGUMENT, "probe needs --pixel X,Y or --nan");
    if (arguments->show && arguments->nan)
        return gim_fail(err, GIM_CODE_ARGUMENT, "--nan searches the colour, and not a --show");
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_open(&session, arguments, err))
        return false;
    gim_shader *shader = session.shader;
    gim_area area;
    if (!choose_area(arguments, shader, &area, err))
        return false;
    if (!gim_cli_draw_for_inspection(shader, area.pass, err))
        return false;
    if (arguments->show)
        return probe_expression(arguments, shader, &area, err);

    g_autoptr(gim_probe) pixel = NULL;
    if (arguments->pixel.text) {
        pixel = gim_shader_probe(shader, &area, GIM_MAX_RECORDS, err);
        if (!pixel)
            return false;
    }
    g_autoptr(gim_nan_report) nan = NULL;
    if (arguments->nan) {
        nan = gim_shader_find_nan(shader, &area, err);
        if (!nan)
            return false;
        if (nan->nan_pixels || nan->infinite_pixels)
            *status = GIM_EXIT_FAILED;
    }

    gim_probe_summary summary = {.pass = gim_cli_pass_name(shader, area.pass),
                                 .frame = gim_shader_playback(shader).frame,
                                 .pixel = pixel,
                                 .nan = nan};
    if (arguments->json)
        gim_document_probe(&summary);
    else
        print_summary(&summary, &area);
    return true;
}
