/* The messages lie along the bottom. Above them are up to three columns, which merge as the window
 * narrows. The parts of a column share its height. */
#include "studio/overlay_layout.h"

#include "base/base.h"

/* Before scaling. */
enum { GAP = 6, MIN_HEIGHT = 36, MIN_TEXT_WIDTH = 300, MIN_PICTURE_WIDTH = 60 };
/* A window of this size is the largest that has the overlay at its plain size. */
static const gim_extent PLAIN_WINDOW = {.width = 1920, .height = 1080};
/* The font is made again at each step, so a window that is being resized must not take many. */
static const float SCALE_STEP = 0.25F;
/* Of the window's height. */
static const float MAX_MESSAGES_SHARE = 0.4F;

/* These index arrays that run from left to right. */
typedef enum { LEFT, MIDDLE, RIGHT, COLUMN_COUNT } column;

/* From the top of a column down. In a window too small for all, the last are left out. */
static const struct {
    gim_overlay_part part;
    int min_width;
    bool stands_on_bottom;
} STACK[] = {
    {.part = GIM_OVERLAY_BAR, .min_width = MIN_TEXT_WIDTH, .stands_on_bottom = false},
    {.part = GIM_OVERLAY_CONTROLS, .min_width = MIN_TEXT_WIDTH, .stands_on_bottom = false},
    {.part = GIM_OVERLAY_HELP, .min_width = MIN_TEXT_WIDTH, .stands_on_bottom = false},
    {.part = GIM_OVERLAY_PIN, .min_width = MIN_TEXT_WIDTH, .stands_on_bottom = false},
    {.part = GIM_OVERLAY_THUMBNAILS, .min_width = MIN_PICTURE_WIDTH, .stands_on_bottom = false},
    {.part = GIM_OVERLAY_LEGEND, .min_width = MIN_TEXT_WIDTH, .stands_on_bottom = true},
    {.part = GIM_OVERLAY_AXES, .min_width = MIN_PICTURE_WIDTH, .stands_on_bottom = true},
};
enum { STACK_COUNT = GIM_COUNT(STACK) };

/* A claim on some of a length. One that wants nothing takes no gap either. */
typedef struct {
    int min, wanted, given;
} claim;

/* One arrangement in the making. */
typedef struct {
    const gim_overlay_request *request;
    gim_overlay_layout layout;
    column columns[GIM_OVERLAY_PART_COUNT];
    claim widths[COLUMN_COUNT];
    claim heights[COLUMN_COUNT][STACK_COUNT];
} arrangement;

float gim_overlay_scale(gim_extent window, float system_scale) {
    float by_size = MIN((float)window.width / (float)PLAIN_WINDOW.width,
                        (float)window.height / (float)PLAIN_WINDOW.height);
    float stepped = SCALE_STEP * floorf(by_size / SCALE_STEP);
    return fmaxf(fmaxf(stepped, system_scale), 1);
}

static int scaled(const gim_overlay_request *request, int length) {
    return (int)((float)length * request->scale);
}

static int min_length(const claim *claims, int count, int gap) {
    int length = 0;
    for (int i = 0; i < count; i++)
        if (claims[i].wanted > 0)
            length += claims[i].min + gap;
    return MAX(length - gap, 0);
}

static bool wants_more(const claim *each) {
    return each->given > 0 && each->given < each->wanted;
}

/* Gives the claims their minimums in order, and then equal shares of the rest. */
static void share(claim *claims, int count, int length, int gap) {
    int rest = length + gap;
    for (int i = 0; i < count; i++) {
        int min = MIN(claims[i].min, length);
        if (min <= 0 || min + gap > rest)
            continue;
        claims[i].given = min;
        rest -= min + gap;
    }
    while (rest > 0) {
        int takers = 0;
        for (int i = 0; i < count; i++)
            takers += wants_more(&claims[i]);
        if (takers == 0)
            return;
        int portion = MAX(rest / takers, 1);
        for (int i = 0; i < count; i++) {
            if (!wants_more(&claims[i]))
                continue;
            int extra = MIN(MIN(portion, rest), claims[i].wanted - claims[i].given);
            claims[i].given += extra;
            rest -= extra;
        }
    }
}

/* Makes the claims for the columns that the parts are now in. Says whether the widths fit. */
static bool try_columns(arrangement *plan) {
    memset(plan->widths, 0, sizeof plan->widths);
    memset(plan->heights, 0, sizeof plan->heights);
    for (int i = 0; i < STACK_COUNT; i++) {
        gim_extent wanted = plan->request->wanted[STACK[i].part];
        if (wanted.width <= 0 || wanted.height <= 0)
            continue;
        column at = plan->columns[STACK[i].part];
        int min_width = MIN(wanted.width, scaled(plan->request, STACK[i].min_width));
        plan->widths[at].min = MAX(plan->widths[at].min, min_width);
        plan->widths[at].wanted = MAX(plan->widths[at].wanted, wanted.width);
        plan->heights[at][i] = (claim){.min = MIN(wanted.height, scaled(plan->request, MIN_HEIGHT)),
                                       .wanted = wanted.height,
                                       .given = 0};
    }
    return min_length(plan->widths, COLUMN_COUNT, plan->layout.gap) <= plan->layout.area.width;
}

static void choose_columns(arrangement *plan) {
    column *columns = plan->columns;
    columns[GIM_OVERLAY_BAR] = LEFT;
    columns[GIM_OVERLAY_CONTROLS] = LEFT;
    columns[GIM_OVERLAY_LEGEND] = LEFT;
    columns[GIM_OVERLAY_HELP] = MIDDLE;
    columns[GIM_OVERLAY_PIN] = plan->request->pin_is_on_left ? LEFT : RIGHT;
    columns[GIM_OVERLAY_THUMBNAILS] = RIGHT;
    columns[GIM_OVERLAY_AXES] = RIGHT;
    if (try_columns(plan))
        return;
    columns[GIM_OVERLAY_HELP] = RIGHT;
    if (try_columns(plan))
        return;
    columns[GIM_OVERLAY_HELP] = LEFT;
    columns[GIM_OVERLAY_PIN] = LEFT;
    if (try_columns(plan))
        return;
    columns[GIM_OVERLAY_THUMBNAILS] = LEFT;
    columns[GIM_OVERLAY_AXES] = LEFT;
    try_columns(plan);
}

/* Returns the height that is left for the columns. */
static int place_messages(arrangement *plan) {
    const gim_overlay_request *request = plan->request;
    gim_rect area = plan->layout.area;
    gim_extent wanted = request->wanted[GIM_OVERLAY_MESSAGES];
    if (wanted.width <= 0 || wanted.height <= 0)
        return area.height;

    int gap = plan->layout.gap;
    int room = (int)(MAX_MESSAGES_SHARE * (float)request->window.height);
    for (int at = 0; at < COLUMN_COUNT; at++)
        room = MIN(room, area.height - gap - min_length(plan->heights[at], STACK_COUNT, gap));
    room = MIN(MAX(room, scaled(request, MIN_HEIGHT)), area.height);
    int height = MIN(wanted.height, room);
    plan->layout.places[GIM_OVERLAY_MESSAGES] = (gim_rect){.x = area.x,
                                                           .y = area.y + area.height - height,
                                                           .width = MIN(wanted.width, area.width),
                                                           .height = height};
    return area.height - height - gap;
}

/* The middle column is centred in the window, as far as the other two let it be. */
static int left_edge(const arrangement *plan, column at, int width) {
    gim_rect area = plan->layout.area;
    int min = area.x;
    int max = area.x + area.width - width;
    if (at != MIDDLE)
        return at == LEFT ? min : max;
    if (plan->widths[LEFT].given > 0)
        min += plan->widths[LEFT].given + plan->layout.gap;
    if (plan->widths[RIGHT].given > 0)
        max -= plan->widths[RIGHT].given + plan->layout.gap;
    return CLAMP(area.x + (area.width - width) / 2, min, max);
}

static void place_column(arrangement *plan, column at, int height) {
    int gap = plan->layout.gap;
    claim *heights = plan->heights[at];
    share(heights, STACK_COUNT, height, gap);
    int unused = height + gap;
    for (int i = 0; i < STACK_COUNT; i++)
        if (heights[i].given > 0)
            unused -= heights[i].given + gap;

    int y = plan->layout.area.y + (at == MIDDLE ? unused / 2 : 0);
    for (int i = 0; i < STACK_COUNT; i++) {
        if (heights[i].given == 0)
            continue;
        gim_overlay_part part = STACK[i].part;
        int width = MIN(plan->request->wanted[part].width, plan->widths[at].given);
        plan->layout.places[part] = (gim_rect){.x = left_edge(plan, at, width),
                                               .y = y + (STACK[i].stands_on_bottom ? unused : 0),
                                               .width = width,
                                               .height = heights[i].given};
        y += heights[i].given + gap;
    }
}

gim_overlay_layout gim_overlay_arrange(const gim_overlay_request *request) {
    int margin = scaled(request, GIM_OVERLAY_MARGIN);
    arrangement plan = {.request = request,
                        .layout = {.area = {.x = margin,
                                            .y = margin,
                                            .width = request->window.width - 2 * margin,
                                            .height = request->window.height - 2 * margin},
                                   .gap = scaled(request, GAP)}};
    if (gim_rect_is_empty(plan.layout.area))
        return plan.layout;
    choose_columns(&plan);
    share(plan.widths, COLUMN_COUNT, plan.layout.area.width, plan.layout.gap);
    int height = place_messages(&plan);
    for (int at = 0; at < COLUMN_COUNT; at++)
        place_column(&plan, at, height);
    return plan.layout;
}

/* The search for a place by the pointer. */
typedef struct {
    gim_rect obstacles[GIM_OVERLAY_PART_COUNT + 1];
    int obstacle_count;
    gim_rect ideal, best;
} room_search;

static gim_rect from_edges(int left, int top, int right, int bottom) {
    return (gim_rect){.x = left, .y = top, .width = right - left, .height = bottom - top};
}

static void add_obstacle(room_search *search, gim_rect rect, int gap) {
    search->obstacles[search->obstacle_count] = from_edges(
        rect.x - gap, rect.y - gap, rect.x + rect.width + gap, rect.y + rect.height + gap);
    search->obstacle_count++;
}

static int distance_from_ideal(const room_search *search, gim_rect place) {
    return abs(place.x - search->ideal.x) + abs(place.y - search->ideal.y);
}

static void consider(room_search *search, gim_rect room) {
    int width = MIN(search->ideal.width, room.width);
    int height = MIN(search->ideal.height, room.height);
    gim_rect place = {.x = CLAMP(search->ideal.x, room.x, room.x + room.width - width),
                      .y = CLAMP(search->ideal.y, room.y, room.y + room.height - height),
                      .width = width,
                      .height = height};
    int64_t gain = (int64_t)width * height - (int64_t)search->best.width * search->best.height;
    bool is_closer = distance_from_ideal(search, place) < distance_from_ideal(search, search->best);
    if (gain > 0 || (gain == 0 && is_closer))
        search->best = place;
}

/* Considers each rectangle within `room` that is clear of the obstacles from number `first` on. */
static void search_room(room_search *search, gim_rect room, int first) {
    if (gim_rect_is_empty(room))
        return;
    int right = room.x + room.width;
    int bottom = room.y + room.height;
    for (int i = first; i < search->obstacle_count; i++) {
        gim_rect obstacle = search->obstacles[i];
        int obstacle_right = obstacle.x + obstacle.width;
        int obstacle_bottom = obstacle.y + obstacle.height;
        if (obstacle.x >= right || obstacle_right <= room.x || obstacle.y >= bottom ||
            obstacle_bottom <= room.y)
            continue;
        search_room(search, from_edges(room.x, room.y, obstacle.x, bottom), i + 1);
        search_room(search, from_edges(obstacle_right, room.y, right, bottom), i + 1);
        search_room(search, from_edges(room.x, room.y, right, obstacle.y), i + 1);
        search_room(search, from_edges(room.x, obstacle_bottom, right, bottom), i + 1);
        return;
    }
    consider(search, room);
}

gim_rect gim_overlay_place_by_pointer(const gim_overlay_layout *layout, int x, int y,
                                      gim_extent wanted) {
    /* The pointer's arrow takes about this much. */
    int clearance = 3 * layout->gap;
    gim_rect area = layout->area;
    bool goes_left = x > area.x + area.width / 2;
    bool goes_up = y > area.y + area.height / 2;
    room_search search = {.ideal = {.x = goes_left ? x - clearance - wanted.width : x + clearance,
                                    .y = goes_up ? y - clearance - wanted.height : y + clearance,
                                    .width = wanted.width,
                                    .height = wanted.height}};
    add_obstacle(&search, from_edges(x, y, x, y), clearance);
    for (int part = 0; part < GIM_OVERLAY_PART_COUNT; part++)
        if (!gim_rect_is_empty(layout->places[part]))
            add_obstacle(&search, layout->places[part], layout->gap);
    search_room(&search, area, 0);
    return search.best;
}
