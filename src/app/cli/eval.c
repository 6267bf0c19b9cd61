#include "cli/commands.h"
#include "cli/documents.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_evaluation, gim_result_free)

static void print_parts(const gim_evaluation *result) {
    for (size_t i = 0; i < result->count; i++) {
        const gim_part *part = &result->parts[i];
        g_autofree char *text = gim_format_value(&part->value);
        printf("%s%s%s\n", part->path, *part->path ? " = " : "", text);
    }
}

bool gim_command_eval(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    gim_shader_desc desc = gim_cli_shader(arguments, gim_operand(arguments, 1));
    g_auto(gim_cli_session) session = {0};
    if (!gim_cli_load(&session, arguments, &desc, err))
        return false;
    /* The shader is not compiled first, since the expression takes the place of its Image pass. */
    g_autoptr(gim_evaluation) result =
        gim_shader_eval_parts(session.shader, gim_operand(arguments, 0), err);
    if (!result)
        return false;
    gim_cli_print_notes(session.shader);
    if (arguments->json)
        gim_document_evaluation(result);
    else
        print_parts(result);
    return true;
}
