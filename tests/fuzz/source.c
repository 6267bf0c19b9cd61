/* The preprocessor, directives, the token pass and test discovery. */
#include "inspect/test_plan.h"
#include "render/session.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_session) session = gim_session_new();
    gim_error error = {0};
    if (!gim_session_load(session, &(gim_shader_desc){.source = text}, NULL, &error)) {
        g_assert(error.status && *error.message);
        return 0;
    }
    g_autoptr(GArray) tests = gim_tests_find(session->project, &error);
    g_autofree char *entry = tests && tests->len ? gim_tests_entry(tests, NULL) : NULL;
    GIM_EACH_POINTER (gim_pass, pass, session->project->passes)
        gim_assembly_free(gim_assemble(
            pass, &(gim_variant){entry ? GIM_VERDICT : GIM_COLOR, .entry = entry}, &error));
    return 0;
}
