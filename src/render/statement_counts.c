/* Most statements run only a few times in a pixel, so a draw first tries many narrow counters. Only
 * where one overflows are they drawn again, fewer at a time. */
#include "render/statement_counts.h"

#include "render/records.h"

enum { WORD_BITS = 32, MIN_BITS = 8, MAX_FIELDS = GIM_COUNTER_WORDS * WORD_BITS / MIN_BITS };
/* In pixels. It is even, so that derivatives are those of the whole frame. */
enum { TILE_SIDE = 512 };

/* The counters of one draw. */
typedef struct {
    int first;
    int bits; /* of each */
} counter_group;

typedef struct {
    const gim_build *build;
    gim_region tile;
    int stride;
    int counter_count;
    int64_t *totals; /* by counter */
} counting;

static int group_size(int bits) {
    return GIM_COUNTER_WORDS * WORD_BITS / bits;
}

/* Adds a pixel's counters to `sums`. Returns false if one of them has overflowed. */
static bool add_pixel(const gim_texel *texel, int bits, int64_t *sums) {
    uint32_t mask = UINT32_MAX >> (WORD_BITS - bits);
    uint32_t sum = 0;
    for (int offset = 0; offset < GIM_COUNTER_WORDS * WORD_BITS; offset += bits) {
        uint32_t count = texel->words[offset / WORD_BITS] >> (offset % WORD_BITS) & mask;
        *sums += count;
        sums++;
        sum += count;
    }
    return sum == texel->words[GIM_COUNTER_WORDS];
}

/* Adds the tile's counts to the totals, unless a counter overflows, when it returns false. */
static bool try_group(const counting *c, counter_group group) {
    gim_program *program = c->build->program;
    GIM_SET(program, "gim_first_counter", group.first);
    GIM_SET(program, "gim_counter_bits", group.bits);
    g_autofree gim_texel *texels = gim_instrument_draw(program, c->build->assembly->pass, c->tile);
    int64_t sums[MAX_FIELDS] = {0};
    for (int y = 0; y < c->tile.height; y += c->stride)
        for (int x = 0; x < c->tile.width; x += c->stride) {
            const gim_texel *texel = &texels[y * c->tile.width + x];
            if (texel->words[GIM_COUNTER_WORDS] && !add_pixel(texel, group.bits, sums))
                return false;
        }
    for (int i = 0; i < group_size(group.bits); i++)
        c->totals[group.first + i] += sums[i];
    return true;
}

/* Counts one tile. A group that overflows is split in two, and stays so for the later tiles. */
static bool count_tile(const counting *c, GArray *groups, gim_error *err) {
    guint next = 0;
    while (next < groups->len) {
        counter_group *group = &g_array_index(groups, counter_group, next);
        bool fits = try_group(c, *group);
        if (!gim_gpu_check(c->build->program->gpu, err))
            return false;
        if (fits) {
            next++;
            continue;
        }
        if (group->bits == WORD_BITS)
            return gim_fail(err, GIM_CODE_UNTRANSLATABLE, "the driver's counts do not add up");
        group->bits *= 2;
        counter_group rest = {.first = group->first + group_size(group->bits), .bits = group->bits};
        if (rest.first < c->counter_count)
            g_array_append_val(groups, rest);
    }
    return true;
}

/* An array of counter_group that holds each wanted counter once. */
static GArray *plan_groups(const gim_build *build, bool skips_library) {
    const GArray *statements = build->assembly->fragment.statements;
    GArray *groups = GIM_ARRAY(counter_group);
    int end = 0;
    GIM_EACH (gim_counted_statement, counted, build->program->translation->counted) {
        const gim_statement *statement =
            &g_array_index(statements, gim_marked_statement, counted->statement).statement;
        if (counted->counter < end || (skips_library && statement->is_in_library))
            continue;
        counter_group group = {.first = counted->counter, .bits = MIN_BITS};
        g_array_append_val(groups, group);
        end = group.first + MAX_FIELDS;
    }
    return groups;
}

bool gim_count_statements(const gim_build *build, const gim_count_desc *desc, int64_t *runs,
                          gim_error *err) {
    const GArray *counted = build->program->translation->counted;
    if (!counted->len)
        return true;
    int counter_count = g_array_index(counted, gim_counted_statement, counted->len - 1).counter + 1;
    g_autofree int64_t *totals = g_new0(int64_t, counter_count + MAX_FIELDS);
    g_autoptr(GArray) groups = plan_groups(build, desc->skips_library);
    const gim_region *whole = &desc->region;
    counting c = {.build = build,
                  .tile = *whole,
                  .stride = desc->stride,
                  .counter_count = counter_count,
                  .totals = totals};
    for (int y = 0; y < whole->height; y += TILE_SIDE)
        for (int x = 0; x < whole->width; x += TILE_SIDE) {
            c.tile.x = whole->x + x;
            c.tile.y = whole->y + y;
            c.tile.width = MIN(TILE_SIDE, whole->width - x);
            c.tile.height = MIN(TILE_SIDE, whole->height - y);
            if (!count_tile(&c, groups, err))
                return false;
        }
    GIM_EACH (gim_counted_statement, each, counted)
        runs[each->statement] += totals[each->counter];
    return true;
}
