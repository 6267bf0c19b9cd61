#include "inspect/eval.h"
#include "cli/commands.h"
#include "inspect/records.h"

int gim_command_eval(const gim_arguments *arguments, gim_error *err) {
    gim_shader_desc shader = gim_cli_shader(arguments, gim_operand(arguments, 1));
    g_autoptr(gim_session) session = gim_cli_load(arguments, &shader, err);
    g_autoptr(gim_expression) expression =
        session ? gim_expression_new(session->project, gim_operand(arguments, 0), err) : NULL;
    gim_value value;
    if (!expression ||
        !gim_cli_start(arguments, session, (gim_scene_desc){.image_variant = &expression->variant},
                       err) ||
        !gim_expression_evaluate(expression, session, false, &value, err))
        return -1;
    g_autoptr(json_t) result = gim_value_describe(json_object(), &value);
    if (!gim_argument(arguments, "json")) {
        puts(gim_json_string(result, "text"));
        return 0;
    }
    json_object_del(result, "text");
    gim_print_document(result);
    return 0;
}
