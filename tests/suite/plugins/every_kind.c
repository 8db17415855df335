/* Shaders that use each kind of parameter and each callback. Macros break the plugin on purpose. */
#include <raymason_plugin.h>
#include <stdlib.h>

#ifdef NEWER_ABI
#undef RM_PLUGIN_ABI
#define RM_PLUGIN_ABI 1000
#endif
#ifndef SECOND_NAME
#define SECOND_NAME "shifted"
#endif

typedef struct EveryKind {
    float number;
    bool flag;
    int32_t whole;
    const char *text;
    RmColor color;
    RmVector vector;
    RmPoint point;
    RmList floats, bools, ints, strings, colors, vectors, points, inputs;
    float *sum;
} EveryKind;

static const RmParam every_param[] = {
#ifdef RM_HAS_SOFT_MIN
    {RM_PARAM(EveryKind, number, "A float."), .initial = {0.5}, .flags = RM_HAS_MAX | RM_HAS_SOFT_MIN,
     .max = 2, .label = "A number", .group = "Plain", .soft_min = 0},
#else
    {RM_PARAM(EveryKind, number, "A float."), .initial = {0.5}, .flags = RM_HAS_MAX, .max = 2},
#endif
    {RM_PARAM(EveryKind, flag, "A bool."), .initial = {1}},
    {RM_PARAM(EveryKind, whole, "An int."), .initial = {10}},
    {RM_PARAM(EveryKind, text, "A string."), .initial_text = "four"},
    {RM_PARAM(EveryKind, color, "A colour."), .initial = {1, 2, 3}},
    {RM_PARAM(EveryKind, vector, "A vector."), .initial = {4, 5, 6}},
    {RM_PARAM(EveryKind, point, "A point."), .initial = {7, 8, 9}},
    {RM_LIST_PARAM(EveryKind, floats, RM_FLOAT, "Floats.")},
    {RM_LIST_PARAM(EveryKind, bools, RM_BOOL, "Bools.")},
    {RM_LIST_PARAM(EveryKind, ints, RM_INT, "Ints.")},
    {RM_LIST_PARAM(EveryKind, strings, RM_STRING, "Strings.")},
    {RM_LIST_PARAM(EveryKind, colors, RM_COLOR, "Colours.")},
    {RM_LIST_PARAM(EveryKind, vectors, RM_VECTOR, "Vectors.")},
    {RM_LIST_PARAM(EveryKind, points, RM_POINT, "Points.")},
    {RM_LIST_PARAM(EveryKind, inputs, RM_FLOAT_INPUT, "Inputs.")},
};

#define LAST(Type, list, otherwise)                                                                \
    ((list).count ? ((const Type *)(list).items)[(list).count - 1] : (otherwise))

typedef const char *Text;
static _Atomic int alive;

/* Sums a number from each parameter. */
static const char *init(void *self) {
    EveryKind *all = self;
    if (all->whole < 0)
        return "whole is negative";
    all->sum = malloc(sizeof(float));
    *all->sum = all->number + all->flag + all->whole + strlen(all->text) + all->color.g +
                all->vector.y + all->point.y + LAST(float, all->floats, 0) +
                LAST(bool, all->bools, 0) + LAST(int32_t, all->ints, 0) +
                strlen(LAST(Text, all->strings, "")) + LAST(RmColor, all->colors, (RmColor){0}).b +
                LAST(RmVector, all->vectors, (RmVector){0}).z +
                LAST(RmPoint, all->points, (RmPoint){0}).z;
    alive++;
    return NULL;
}

static void finish(void *self) {
    free(((EveryKind *)self)->sum);
    alive--;
}

/* The sum, the last input, and how many blocks of this type are alive. */
static bool every_kind(RmColor *result, const RmState *state, const void *self) {
    const EveryKind *all = self;
    RmFloatInput last = LAST(RmFloatInput, all->inputs, (RmFloatInput){0});
    *result = (RmColor){*all->sum, 0, (float)alive};
    return all->flag ? rm_eval_float(&result->g, state, &last) : rm_fail(state, "flag is off");
}

static uint32_t version(void) { return 3; }

/* The header of release 0.1 has neither soft ranges nor migrations. */
#ifdef RM_HAS_SOFT_MIN
static const char *migrate(const RmStored *stored) {
    double half;
    if (rm_stored_version(stored) < 3 && rm_stored_get(&half, stored, "half")) {
        if (half < 0)
            return "half is negative";
        rm_stored_set(stored, "whole", 2 * half);
    }
    rm_stored_remove(stored, "half");
    rm_stored_remove(stored, "gone");
    rm_stored_rename(stored, "percent", "number");
    rm_stored_scale(stored, "number", 0.01);
    return NULL;
}
#define MIGRATION .migrate = migrate
#else
#define MIGRATION
#endif

typedef struct Shifted {
    RmVectorInput input;
} Shifted;

static const RmParam shifted_params[] = {{RM_PARAM(Shifted, input, "What is read.")}};

/* How its input differs one metre along X. */
static bool shifted(RmVector *result, const RmState *state, const void *self) {
    const RmVectorInput *input = &((const Shifted *)self)->input;
    RmState moved = *state;
    RmVector here, there;
    moved.head.point.x += 1;
    if (!rm_eval_vector(&here, state, input) || !rm_eval_vector(&there, &moved, input))
        return false;
    *result = (RmVector){there.x - here.x, there.y - here.y, there.z - here.z};
    return true;
}

static const RmShader shaders[] = {
    {.name = "every_kind", .doc = "Sums its parameters.", .params = every_param,
     .param_count = RM_COUNT(every_param), .struct_size = sizeof(EveryKind),
     .main_color = every_kind, .version = version, .init = init, .exit = finish, MIGRATION},
    {.name = SECOND_NAME, .doc = "Reads its input elsewhere.", .params = shifted_params,
     .param_count = 1, .struct_size = sizeof(Shifted), .main_vector = shifted},
};

#ifdef NO_PLUGIN
const RmShader *unrelated(void) { return shaders; }
#elif defined(ROW_SIZE)
/* The table as a header with shorter or longer rows would lay it out. */
const RmPlugin *raymason_plugin(void) {
    static _Alignas(RmShader) char rows[RM_COUNT(shaders)][ROW_SIZE];
    static const RmPlugin plugin = {1, ROW_SIZE, sizeof(RmParam), "kinds", (const RmShader *)rows, RM_COUNT(shaders)};
    for (size_t row = 0; row < RM_COUNT(shaders); row++)
        memcpy(rows[row], &shaders[row], ROW_SIZE < sizeof(RmShader) ? ROW_SIZE : sizeof(RmShader));
    return &plugin;
}
#else
RM_PLUGIN("kinds", shaders)
#endif
