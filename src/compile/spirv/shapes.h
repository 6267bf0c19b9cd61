/* The operations of host/interpreter.glsl. A shape is an instruction without its values, which
 * it takes from the operands. All the instructions with one shape share one piece of code. */
#pragma once

#include "compile/spirv/module.h"

/* A shape is an array of uint32_t that holds one node: a tag, and then what its comment lists. */
typedef enum {
    GIM_NODE_WORD,        /* a literal, or the id of something global */
    GIM_NODE_VALUE,       /* its type */
    GIM_NODE_VARIABLE,    /* its value's type, and whether it is copied back */
    GIM_NODE_INSTRUCTION, /* op, type, a count, and that many nodes */
} gim_node;

typedef struct gim_shapes gim_shapes;

gim_shapes *gim_shapes_new(gim_module *module);
void gim_shapes_free(gim_shapes *shapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gim_shapes, gim_shapes_free)

/* From 1. The operands are the nodes' words in order, from the one pushed last. The results are
 * those of the variables that are copied back, and then the instruction's own. */
uint32_t gim_shape_number(gim_shapes *shapes, const GArray *shape);

/* Appends the blocks of a function that runs the shape whose number is in the value `chosen`. */
void gim_shapes_write(const gim_shapes *shapes, uint32_t chosen, GPtrArray *code);
