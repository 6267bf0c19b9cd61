/* A value as a row of 32-bit words: its parts in order, with a word for each scalar. */
#pragma once

#include "compile/spirv/module.h"

/* The components, columns, elements or members of a type; 0 for any other. */
int gim_part_count(const gim_module *module, uint32_t type);
uint32_t gim_part_type(const gim_module *module, uint32_t type, int index);

/* 0 for void, and for a type that cannot be held so. */
int gim_word_count(const gim_module *module, uint32_t type);
/* The first word of a part. */
int gim_part_offset(const gim_module *module, uint32_t type, int index);
