#include "cli/trace.h"

bool gim_command_trace(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (!arguments->pixel.text && !gim_is_test_file(gim_operand(arguments, 0)))
        return gim_fail(err, GIM_CODE_ARGUMENT, "trace needs --pixel X,Y");
    g_auto(gim_trace_target) target = {0};
    if (!gim_trace_target_open(&target, arguments, err))
        return false;
    g_auto(gim_trace_filter) filter = {0};
    if (!gim_trace_filter_init(&filter, arguments, target.trace, err))
        return false;
    gim_trace_outcome of_pixel;
    if (!target.test && !gim_trace_verify(target.trace, &of_pixel, err))
        return false;
    const gim_trace_outcome *outcome = target.test ? NULL : &of_pixel;

    if (!arguments->json)
        return gim_trace_print_text(&target, outcome, &filter, arguments, err);
    if (!gim_trace_print_json(&target, outcome, &filter, err)) {
        gim_print_error(err, GIM_SEVERITY_ERROR);
        *status = gim_exit_status_of(err->code);
    }
    return true;
}
