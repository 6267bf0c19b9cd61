#include "cli/commands.h"
#include "cli/documents.h"

static void list_examples(bool as_json) {
    gim_example_list *list = gim_examples();
    if (as_json) {
        gim_document_examples(list);
    } else {
        for (size_t i = 0; i < list->count; i++)
            printf("%-18s %s\n", list->examples[i].name, list->examples[i].summary);
    }
    gim_result_free(list);
}

bool gim_command_new(const gim_arguments *arguments, gim_exit_status *status, gim_error *err) {
    if (arguments->list) {
        list_examples(arguments->json);
        return true;
    }
    const char *path = gim_operand(arguments, 0);
    if (!path)
        return gim_fail(err, GIM_CODE_ARGUMENT, "new needs a PATH, such as scene.glsl");
    bool is_test = gim_is_test_file(path);
    const char *fallback = is_test ? "test" : "template";
    if (!gim_example_write(arguments->from ? arguments->from : fallback, path, err))
        return false;
    gim_cli_report_written(arguments, path,
                           is_test ? "Written. Open it in your editor, and run its tests with"
                                   : "Written. Open it in your editor, and watch it with");
    return true;
}
