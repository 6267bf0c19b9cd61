#include "cli/commands.h"
#include "cli/documents.h"

bool gim_command_eval(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    gim_shader_desc desc = gim_cli_shader(arguments, gim_operand(arguments, 1));
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_load(&session, arguments, &desc, err))
        return false;
    /* The shader is not compiled first, since the expression takes the place of its Image pass. */
    gim_value value;
    if (!gim_shader_eval(session.shader, gim_operand(arguments, 0), &value, err))
        return false;
    gim_cli_print_notes(session.shader);
    if (arguments->json) {
        gim_document_value(&value);
    } else {
        g_autofree char *text = gim_format_value(&value);
        puts(text);
    }
    return true;
}
