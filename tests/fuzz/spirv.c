/* Our SPIR-V passes, each of which must leave a valid module. They only ever see glslang's output,
 * so the input is GLSL. */

/* The header defines this constant, which the engine also includes. */
#define kDefaultMaxIdBound test_max_id_bound
#include <spirv-tools/libspirv.h>

#include "compile/test_program.h"
#include "compile/translation.h"
#include "formats/format.h"
#include "target.h"

static void validate(const char *pass, const GArray *words) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_4);
    spv_diagnostic problem = NULL;
    if (spvValidateBinary(context, (const uint32_t *)(void *)words->data, words->len, &problem))
        g_error("invalid SPIR-V after the pass '%s': %s", pass, problem ? problem->error : "");
    spvDiagnosticDestroy(problem);
    spvContextDestroy(context);
}

static bool translates(const gim_project *project, gim_variant variant) {
    g_autoptr(gim_assembly) assembly = gim_assemble(gim_project_image(project), &variant, NULL);
    g_autoptr(gim_translation) translation =
        assembly ? gim_translate_observed(assembly, validate, NULL) : NULL;
    return translation;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* llvmpipe's target runs every pass. One variant checks them without its workarounds. */
    static const gim_variant VARIANTS[] = {
        {.target = GIM_TARGET_LLVMPIPE, .guard = true, .tuning = {.hoists = true, .pairs = true}},
        {.target = GIM_TARGET_LLVMPIPE, .tuning = {.hoists = true, .pairs = true}},
        {.target = GIM_TARGET_LLVMPIPE, .instrument = &GIM_INSTRUMENT_COST},
        {.guard = true, .instrument = &GIM_INSTRUMENT_COUNTS},
        {.guard = true, .instrument = &GIM_INSTRUMENT_STEPS},
        {.target = GIM_TARGET_LLVMPIPE, .instrument = &GIM_INSTRUMENT_STEPS},
        {.guard = true, .instrument = &GIM_INSTRUMENT_NAN},
        {.instrument = &GIM_INSTRUMENT_UNDEFINED},
        {.target = GIM_TARGET_LLVMPIPE, .instrument = &GIM_INSTRUMENT_RECORDS},
        {.target = GIM_TARGET_LLVMPIPE, .instrument = &GIM_INSTRUMENT_FINITE_NAN},
        {.target = GIM_TARGET_LLVMPIPE, .instrument = &GIM_INSTRUMENT_OPERANDS, .watched = {1, 2}},
    };
    g_autofree char *text = input_text(data, size);
    g_autoptr(gim_project) project = NULL;
    if (!gim_project_load(&(gim_shader_desc){.source = text}, NULL, &project, NULL))
        return 0;
    int translated = 0;
    while (translated < GIM_COUNT(VARIANTS) && translates(project, VARIANTS[translated]))
        translated++;
    g_autoptr(gim_test_plan) plan = gim_test_plan_new(project, NULL);
    if (plan && plan->tests->len) {
        g_autoptr(gim_test_program) tests =
            gim_test_program_new(plan, NULL, &GIM_INSTRUMENT_VERDICT);
        gim_variant variant = tests->variant;
        variant.target = gim_target_strictest();
        translated += translates(project, variant);
    }
    if (g_getenv("GIMBAL_COUNT_VARIANTS"))
        g_print("%d variants\n", translated);
    return 0;
}
