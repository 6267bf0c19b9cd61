#include "advice.h"

static const struct {
    gim_code code;
    const char *text;
} ADVICE[] = {
    {.code = GIM_CODE_MISSING_MEDIA,
     .text = ". Supply it with --media DIR or --channel N=PATH, or accept generated media with "
             "--stand-ins"},
    {.code = GIM_CODE_ENDLESS_LOOP, .text = "; --max-iterations allows more"},
    {.code = GIM_CODE_UNKNOWN_SHADER, .text = "; `gimbal import FILE --list` shows them"},
    {.code = GIM_CODE_UNKNOWN_DEVICE, .text = "; `gimbal info` lists them"},
    {.code = GIM_CODE_UNSET_PARAMETER, .text = " and no --set"},
    {.code = GIM_CODE_GOLDEN_MISSING, .text = "; `gimbal test --update` writes it"},
    {.code = GIM_CODE_FIXED_CAMERA, .text = "; it is fixed as at --time"},
};

char *gim_advised_message(const gim_diagnostic *diagnostic) {
    for (int i = 0; i < GIM_COUNT(ADVICE); i++)
        if (ADVICE[i].code == diagnostic->code)
            return g_strconcat(diagnostic->message, ADVICE[i].text, NULL);
    return g_strdup(diagnostic->message);
}
