#include "value.h"

value value_of(const double numbers[VALUE_FLOATS]) {
    value v = {0};
    for (int i = 0; i < VALUE_FLOATS; i++)
        v.raw[i] = (float)numbers[i];
    return v;
}

double value_error(const value *got, const value *want) {
    double worst = 0;
    for (int i = 0; i < VALUE_FLOATS; i++) {
        double wanted = want->raw[i];
        double error = fabs(got->raw[i] - wanted) / fmax(1, fabs(wanted));
        if (!isfinite(error))
            return INFINITY;
        worst = fmax(worst, error);
    }
    return worst;
}

void value_append(GString *text, const value *v, int floats) {
    while (floats > 4 && v->raw[floats - 1] == 0)
        floats--;
    for (int i = 0; i < floats; i++)
        g_string_append_printf(text, "%s%.9g", i ? ", " : "(", v->raw[i]);
    g_string_append(text, ") ");
}
