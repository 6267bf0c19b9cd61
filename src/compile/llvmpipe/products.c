/* Mesa computes "a * b * v" as "a * (b * v)", but only where it sees the whole expression. The
 * speed passes take expressions apart, so this regroups them first, to keep the plain program's
 * rounding. */
#include "compile/llvmpipe/passes.h"

typedef struct {
    gim_module *module;
    GPtrArray *code;
    const int *uses;      /* by id */
    GHashTable *products; /* the ids of the products of matrices so far in the present block */
} regrouper;

/* The operands of a product of a matrix and a vector. */
typedef struct {
    uint32_t matrix, vector;
} factors;

/* While the matrix is a product "left * right" with no other use, appends code for "right * vector"
 * in its place. Returns the factors of the one multiplication that remains. */
static factors regroup(const regrouper *r, factors outer) {
    if (r->uses[outer.matrix] != 1 || !gim_ids_have(r->products, outer.matrix))
        return outer;
    gim_instruction *product = gim_module_get(r->module, outer.matrix);
    g_ptr_array_remove(r->code, product);
    uint32_t left = product->operands[0];
    uint32_t right = product->operands[1];
    uint32_t column_type = gim_type_of(r->module, right)->operands[0];

    factors inner = regroup(r, (factors){.matrix = right, .vector = outer.vector});
    gim_instruction *step = gim_emit(r->module, r->code, SpvOpMatrixTimesVector, column_type,
                                     GIM_WORDS(inner.matrix, inner.vector));
    /* The later passes follow these operands. */
    step->is_id[0] = true;
    step->is_id[1] = true;
    return regroup(r, (factors){.matrix = left, .vector = step->id});
}

static int *count_uses(const gim_module *module) {
    int *uses = g_new0(int, module->by_id->len);
    GIM_EACH_POINTER (gim_instruction, user, module->code)
        for (int i = 0; i < user->count; i++)
            if (user->is_id[i])
                uses[user->operands[i]]++;
    return uses;
}

void gim_regroup_matrix_products(gim_module *module) {
    g_autofree int *uses = count_uses(module);
    g_autoptr(GHashTable) products = gim_ids_new();
    regrouper r = {.module = module, .code = g_ptr_array_new(), .uses = uses, .products = products};
    GIM_EACH_POINTER (gim_instruction, instruction, module->code) {
        uint32_t *operands = instruction->operands;
        if (instruction->op == SpvOpLabel) {
            g_hash_table_remove_all(products);
        } else if (instruction->op == SpvOpMatrixTimesMatrix) {
            gim_ids_add(products, instruction->id);
        } else if (instruction->op == SpvOpMatrixTimesVector) {
            factors last = regroup(&r, (factors){.matrix = operands[0], .vector = operands[1]});
            operands[0] = last.matrix;
            operands[1] = last.vector;
        }
        g_ptr_array_add(r.code, instruction);
    }
    gim_module_set_code(module, r.code);
}
