/* Our SPIR-V passes. They only ever see glslang's output, so the input is GLSL. */
#include "compile/translation.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const gim_variant VARIANTS[] = {
        {.tuning = GIM_TUNE_MASKING},
        {.tuning = GIM_TUNE_MASKING, .guard = true},
        {GIM_COST},
        {GIM_TRACE},
        {GIM_RECORDS, .watched = {1, 2}},
    };
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_project) project = gim_project_new();
    if (!gim_project_load(project, &(gim_shader_desc){.source = text}, NULL))
        return 0;
    for (int i = 0; i < GIM_COUNT(VARIANTS); i++) {
        g_autoptr(gim_assembly) assembly =
            gim_assemble(gim_project_image(project), &VARIANTS[i], NULL);
        g_autoptr(gim_translation) translation = assembly ? gim_translate(assembly, NULL) : NULL;
        if (!translation)
            break;
    }
    return 0;
}
