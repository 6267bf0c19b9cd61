#include "base/embedded.h"
#include "cli/commands.h"
#include "exchange/examples.h"

static void list_examples(bool as_json) {
    g_autofree char *names = gim_example_names();
    g_auto(GStrv) list = g_strsplit(names, " ", -1);
    g_autoptr(json_t) examples = json_array();
    for (char **name = list; *name; name++) {
        g_autofree char *file = g_strdup_printf("examples/%s.glsl", *name);
        const char *text = gim_embedded_text(file) + strlen("// ");
        g_autofree char *summary = g_strndup(text, strcspn(text, "\n"));
        json_array_append_new(examples, json_pack("{ssss}", "name", *name, "summary", summary));
        if (!as_json)
            printf("%-18s %s\n", *name, summary);
    }
    g_autoptr(json_t) document = json_pack("{sO}", "examples", examples);
    if (as_json)
        gim_print_document(document);
}

int gim_command_new(const gim_arguments *arguments, gim_error *err) {
    const char *path = gim_operand(arguments, 0), *from = gim_argument(arguments, "from");
    if (gim_argument(arguments, "list")) {
        list_examples(gim_argument(arguments, "json"));
        return 0;
    }
    if (!path)
        gim_error_set(err, GIM_CODE_ARGUMENT, "new needs a PATH, such as scene.glsl");
    if (!path || !gim_example_write(from ? from : "template", path, err))
        return -1;
    return gim_cli_report_written(arguments, path,
                                  "Written. Open it in your editor, and watch it with");
}
