/* Our SPIR-V passes. They only ever see glslang's output, so the input is GLSL. */
#include "compile/translation.h"
#include "inspect/test_program.h"
#include "target.h"

static bool translates(const gim_project *project, const gim_variant *variant) {
    g_autoptr(gim_assembly) assembly = gim_assemble(gim_project_image(project), variant, NULL);
    g_autoptr(gim_translation) translation = assembly ? gim_translate(assembly, NULL) : NULL;
    return translation;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const gim_variant VARIANTS[] = {
        {.tuning = {.hoists = true, .sinks = true, .pairs = true}},
        {.tuning = {.hoists = true, .sinks = true, .pairs = true}, .guard = true},
        {GIM_COST},
        {GIM_TRACE},
        {GIM_RECORDS, .watched = {1, 2}},
    };
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_project) project = gim_project_new();
    if (!gim_project_load(project, &(gim_shader_desc){.source = text}, NULL))
        return 0;
    for (int i = 0; i < GIM_COUNT(VARIANTS) && translates(project, &VARIANTS[i]); i++)
        continue;
    g_autoptr(gim_test_plan) plan = gim_test_plan_new(project, NULL);
    if (plan && plan->tests->len) {
        g_autoptr(gim_test_program) tests = gim_test_program_new(plan, NULL, GIM_VERDICT);
        translates(project, &tests->variant);
    }
    return 0;
}
