/* The preprocessor, directives, the token pass and the test planner. */
#include "compile/test_program.h"
#include "formats/format.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_project) project = NULL;
    gim_error error = {0};
    if (!gim_project_load(&(gim_shader_desc){.source = text}, NULL, &project, &error)) {
        g_assert(error.status && *error.message);
        return 0;
    }
    g_autoptr(gim_test_plan) plan = gim_test_plan_new(project, &error);
    g_autoptr(gim_test_program) tests =
        plan && plan->tests->len ? gim_test_program_new(plan, NULL, &GIM_INSTRUMENT_VERDICT) : NULL;
    GIM_EACH_POINTER (gim_pass, pass, project->passes)
        gim_assembly_free(gim_assemble(pass, tests ? &tests->variant : &(gim_variant){0}, &error));
    return 0;
}
