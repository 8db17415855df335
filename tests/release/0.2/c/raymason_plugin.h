/* Raymason shaders in C11 or C++20. A plugin needs this header and links to nothing.
 *
 * Write a struct, a table of RmParam that describes its fields, a main callback and a table of
 * RmShader, and end with RM_PLUGIN. A callback must return: no longjmp, and no exception.
 *
 * A plugin is trusted native code. The ABI only grows, so a plugin built with this header loads
 * in every later Raymason.
 */
#ifndef RAYMASON_PLUGIN_H
#define RAYMASON_PLUGIN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of the plugin ABI. */
#define RM_PLUGIN_ABI 1

/* Values. Space is right-handed with Y up, in metres. Colours are linear Rec. 709. */

typedef struct RmVector2 {
    float x, y;
} RmVector2;

typedef struct RmVector {
    float x, y, z;
} RmVector;

typedef struct RmPoint {
    float x, y, z;
} RmPoint;

typedef struct RmColor {
    float r, g, b;
} RmColor;

typedef struct RmRay {
    RmPoint origin;
    RmVector direction;
} RmRay;

/* Where the three axes and the origin go. */
typedef struct RmTransform {
    RmVector x_axis, y_axis, z_axis, translation;
} RmTransform;

/* One to four numbers. */
typedef struct RmChannels {
    float values[4];
    uint32_t count;
} RmChannels;

/* How position changes with u and v, and the mesh's own tangents or else those two again. */
typedef struct RmTangents {
    RmVector dpdu, dpdv, tangent, bitangent;
} RmTangents;

/* The direction to some light, and its irradiance on a surface that faces it, with shadows. */
typedef struct RmIllumination {
    RmVector direction;
    RmColor color;
} RmIllumination;

/* What rm_probe found. Its normals are on the front, wherever the ray came from. */
typedef struct RmProbeHit {
    float distance;
    RmPoint point;
    RmVector normal;
    RmVector geometric_normal;
    uint64_t object_id;
    uint64_t instance_id;
} RmProbeHit;

/* The shading point. */

/* What a shader may override, in world space. */
typedef struct RmHead {
    RmPoint point;
    /* The unit shading normal, on the viewer's side. */
    RmVector normal;
    RmVector2 uv;
    /* How far `point` and `uv` move for one pixel to the right, and one down. */
    RmVector point_derivatives[2];
    RmVector2 uv_derivatives[2];
    /* In seconds. */
    float time;
    uint32_t reserved[11];
    uint64_t reserved_key;
} RmHead;

/* Valid during one main callback. To shade an input elsewhere, copy the state and change the
 * copy's head. All else is the renderer's own, and is reached by the functions below. */
typedef struct RmState {
    RmHead head;
    const struct RmHost *host;
    const void *context;
    const void *call;
} RmState;

/* Why a point is being shaded. Later versions may add to these. */
#define RM_RAY_CAMERA 0U   /* The camera sees it. */
#define RM_RAY_DIFFUSE 1U  /* A path came after a rough bounce. */
#define RM_RAY_SPECULAR 2U /* A path came after a sharp or glossy one. */
#define RM_RAY_SHADOW 3U   /* It lies between a light and what that shines on. */
#define RM_RAY_EMISSION 4U /* It was picked as a point on a light. */
#define RM_RAY_TRACED 5U   /* A shader traced a ray to it. */
#define RM_RAY_DETACHED 6U /* There is no ray, as when a mesh is displaced. */

/* Parameters. */

/* Fields that take a constant or a connected shader. Read them with rm_eval_float and so on. */
typedef struct RmFloatInput {
    const void *shader;
    float constant;
} RmFloatInput;

typedef struct RmColorInput {
    const void *shader;
    RmColor constant;
} RmColorInput;

typedef struct RmVectorInput {
    const void *shader;
    RmVector constant;
} RmVectorInput;

/* The field of a list, which starts empty. `items` is an array of the parameter's kind. */
typedef struct RmList {
    const void *items;
    size_t count;
} RmList;

/* The kinds of parameter, and the type of each one's field. */
#define RM_FLOAT 1U         /* float */
#define RM_BOOL 2U          /* bool */
#define RM_INT 3U           /* int32_t */
#define RM_STRING 4U        /* const char *, which holds UTF-8 and is never null */
#define RM_COLOR 5U         /* RmColor */
#define RM_VECTOR 6U        /* RmVector */
#define RM_POINT 7U         /* RmPoint */
#define RM_FLOAT_INPUT 8U   /* RmFloatInput */
#define RM_COLOR_INPUT 9U   /* RmColorInput */
#define RM_VECTOR_INPUT 10U /* RmVectorInput */
#define RM_LIST 256U        /* RmList, when or-ed with one of the above */

/* A parameter's flags: numbers below `min`, or above `max`, are refused. */
#define RM_HAS_MIN 1U
#define RM_HAS_MAX 2U
/* Its `soft_min`, or its `soft_max`, counts. */
#define RM_HAS_SOFT_MIN 4U
#define RM_HAS_SOFT_MAX 8U
/* Pages and listings leave it out. */
#define RM_HIDDEN 16U

/* One row of a parameter table. Start it with RM_PARAM or RM_LIST_PARAM. The rest may be zero. */
typedef struct RmParam {
    const char *name;
    const char *doc;
    uint32_t kind;
    size_t offset;
    /* The default: three numbers for a colour, a vector or a point, and otherwise one. */
    double initial[3];
    /* The default of a string. */
    const char *initial_text;
    uint32_t flags;
    double min, max;
    /* For the help, such as "m". */
    const char *unit;
    /* What a page calls it, and the heading that it shows it under. */
    const char *label, *group;
    /* Where a slider starts and ends. A number past them can still be typed. */
    double soft_min, soft_max;
} RmParam;

/* A parameter with the name and the type of a field. */
#define RM_PARAM(Struct, field, help) RM_ROW(Struct, field, RM_KIND_OF(Struct, field), help)

/* A parameter whose field is an RmList. */
#define RM_LIST_PARAM(Struct, field, item_kind, help)                                              \
    RM_ROW(Struct, field, RM_LIST | (item_kind), help)

/* Shaders. */

typedef struct RmStored RmStored;

/* A shader's flag: it only passes the state to its inputs, so constant inputs make it constant. */
#define RM_IGNORES_STATE 1U

/* One shader type. For each block the renderer makes a zeroed struct, aligned to 16 bytes, fills
 * in the parameters, and hands it to the callbacks as `self`. What is not needed may be zero. */
typedef struct RmShader {
    const char *name;
    const char *doc;
    const RmParam *params;
    size_t param_count;
    /* The struct may have further fields, for `init` to fill. */
    size_t struct_size;
    uint32_t flags;
    /* The main callbacks, of which at least one is set. Each writes its result, or returns false.
     * Many threads call them at once. */
    bool (*main_float)(float *result, const RmState *state, const void *self);
    bool (*main_color)(RmColor *result, const RmState *state, const void *self);
    bool (*main_vector)(RmVector *result, const RmState *state, const void *self);
    /* The version of the code, which saved scenes record. Without this it is 1. */
    uint32_t (*version)(void);
    /* Runs once a block is configured, on any thread. It returns null, or static text to refuse. */
    const char *(*init)(void *self);
    /* Runs once for each block that `init` did not refuse, on any thread. */
    void (*exit)(void *self);
    /* Brings the values that a file has for an earlier version up to this one, with the
     * rm_stored_ functions. It returns null, or static text to refuse. */
    const char *(*migrate)(const RmStored *stored);
} RmShader;

/* The number of rows of a table. */
#define RM_COUNT(table) (sizeof(table) / sizeof((table)[0]))

/* Makes the library a plugin with this name, which offers an array of RmShader. */
#define RM_PLUGIN(name, shaders)                                                                   \
    RM_EXPORT const RmPlugin *raymason_plugin(void) {                                              \
        static const RmPlugin plugin = {                                                           \
            RM_PLUGIN_ABI, sizeof(RmShader), sizeof(RmParam), name, shaders, RM_COUNT(shaders)};   \
        return &plugin;                                                                            \
    }

/* What the macros and functions of this header are made of. A shader need not name any of it. */

typedef struct RmPlugin {
    uint32_t abi;
    size_t shader_size, param_size;
    const char *name;
    const RmShader *shaders;
    size_t shader_count;
} RmPlugin;

#ifdef _WIN32
#define RM_EXPORT __declspec(dllexport)
#else
#define RM_EXPORT __attribute__((visibility("default")))
#endif

RM_EXPORT const RmPlugin *raymason_plugin(void);

typedef struct RmText {
    const char *bytes;
    size_t length;
} RmText;

typedef struct RmHost {
    size_t size;
    RmVector (*geometric_normal)(const void *, const RmHead *);
    RmVector (*view)(const void *, const RmHead *);
    bool (*is_front)(const void *);
    uint32_t (*ray_kind)(const void *);
    uint32_t (*ray_depth)(const void *);
    float (*ray_length)(const void *);
    bool (*tangents)(const void *, RmText, RmTangents *);
    bool (*attribute)(const void *, RmText, RmChannels *);
    bool (*triangle)(const void *, RmPoint *);
    uint64_t (*object_id)(const void *);
    uint64_t (*instance_id)(const void *);
    RmTransform (*object_to_world)(const void *);
    RmTransform (*world_to_object)(const void *);
    RmTransform (*camera_to_world)(const void *);
    bool (*illumination)(const void *, const RmHead *, uint32_t, RmIllumination *);
    RmColor (*trace)(const void *, const RmHead *, const RmRay *);
    RmColor (*visibility)(const void *, const RmHead *, const RmRay *, float);
    RmVector2 (*random)(const void *);
    void (*report)(const void *, const void *, uint32_t, RmText);
    bool (*eval)(const RmState *, const void *, void *);
    void (*fail)(const RmState *, RmText);
    float (*segment_length)(const void *);
    bool (*pixel)(const void *, uint32_t *);
    bool (*probe)(const void *, const RmHead *, const RmRay *, float, bool, RmProbeHit *);
    void (*write)(const void *, RmText, RmColor);
    bool (*attribute_change)(const void *, RmText, RmVector, RmChannels *);
    uint32_t (*ray_type)(const void *);
} RmHost;

struct RmStored {
    size_t size;
    uint32_t version;
    void *context;
    void (*move_value)(void *, RmText, RmText);
    void (*drop_value)(void *, RmText);
    void (*scale)(void *, RmText, double);
    bool (*get_number)(void *, RmText, double *);
    void (*set_number)(void *, RmText, double);
};

static inline RmText rm_text(const char *string) {
    RmText text = {string, string ? strlen(string) : 0};
    return text;
}

#define RM_ROW(Struct, field, field_kind, help)                                                    \
    .name = #field, .doc = (help), .kind = (field_kind), .offset = offsetof(Struct, field)

/* clang-format off */
#ifdef __cplusplus
extern "C++" {
constexpr uint32_t rm_kind_of(float *) { return RM_FLOAT; }
constexpr uint32_t rm_kind_of(bool *) { return RM_BOOL; }
constexpr uint32_t rm_kind_of(int32_t *) { return RM_INT; }
constexpr uint32_t rm_kind_of(const char **) { return RM_STRING; }
constexpr uint32_t rm_kind_of(RmColor *) { return RM_COLOR; }
constexpr uint32_t rm_kind_of(RmVector *) { return RM_VECTOR; }
constexpr uint32_t rm_kind_of(RmPoint *) { return RM_POINT; }
constexpr uint32_t rm_kind_of(RmFloatInput *) { return RM_FLOAT_INPUT; }
constexpr uint32_t rm_kind_of(RmColorInput *) { return RM_COLOR_INPUT; }
constexpr uint32_t rm_kind_of(RmVectorInput *) { return RM_VECTOR_INPUT; }
}
#define RM_KIND_OF(Struct, field) rm_kind_of(static_cast<decltype(Struct::field) *>(nullptr))
#else
#define RM_KIND_OF(Struct, field) _Generic(&((Struct *)0)->field,                                  \
    float *: RM_FLOAT, bool *: RM_BOOL, int32_t *: RM_INT, const char **: RM_STRING,               \
    RmColor *: RM_COLOR, RmVector *: RM_VECTOR, RmPoint *: RM_POINT,                               \
    RmFloatInput *: RM_FLOAT_INPUT, RmColorInput *: RM_COLOR_INPUT,                                \
    RmVectorInput *: RM_VECTOR_INPUT)
#endif
/* clang-format on */

/* What `migrate` can do. Only the values that were set are there, and the others are passed over. */

/* The version that wrote the values. */
static inline uint32_t rm_stored_version(const RmStored *stored) { return stored->version; }

static inline void rm_stored_rename(const RmStored *stored, const char *from, const char *to) {
    stored->move_value(stored->context, rm_text(from), rm_text(to));
}

static inline void rm_stored_remove(const RmStored *stored, const char *name) {
    stored->drop_value(stored->context, rm_text(name));
}

/* Multiplies each number of a value. If it is connected, the file is refused with the reason. */
static inline void rm_stored_scale(const RmStored *stored, const char *name, double factor) {
    stored->scale(stored->context, rm_text(name), factor);
}

/* False unless it was set to one number. */
static inline bool rm_stored_get(double *result, const RmStored *stored, const char *name) {
    return stored->get_number(stored->context, rm_text(name), result);
}

/* Sets a value, whether or not it was there. */
static inline void rm_stored_set(const RmStored *stored, const char *name, double number) {
    stored->set_number(stored->context, rm_text(name), number);
}

/* What a main callback can ask. */

/* Each gives an input's value at `state`. If one returns false, so should the callback. */
static inline bool rm_eval_float(float *result, const RmState *state, const RmFloatInput *input) {
    *result = input->constant;
    return !input->shader || state->host->eval(state, input->shader, result);
}

static inline bool rm_eval_color(RmColor *result, const RmState *state, const RmColorInput *input) {
    *result = input->constant;
    return !input->shader || state->host->eval(state, input->shader, result);
}

static inline bool rm_eval_vector(RmVector *result, const RmState *state,
                                  const RmVectorInput *input) {
    *result = input->constant;
    return !input->shader || state->host->eval(state, input->shader, result);
}

/* Write `return rm_fail(state, "why")`. The render goes on, and then names the block and why. */
static inline bool rm_fail(const RmState *state, const char *message) {
    state->host->fail(state, rm_text(message));
    return false;
}

/* The normal of the triangle itself, on the viewer's side. */
static inline RmVector rm_geometric_normal(const RmState *state) {
    return state->host->geometric_normal(state->context, &state->head);
}

/* The unit vector towards the viewer. */
static inline RmVector rm_view(const RmState *state) {
    return state->host->view(state->context, &state->head);
}

/* Whether the viewer is on the front, or outside, of the surface. */
static inline bool rm_is_front(const RmState *state) {
    return state->host->is_front(state->context);
}

/* RM_RAY_CAMERA and so on. */
static inline uint32_t rm_ray_kind(const RmState *state) {
    return state->host->ray_kind(state->context);
}

/* How many bounces lie between the camera and here. */
static inline uint32_t rm_ray_depth(const RmState *state) {
    return state->host->ray_depth(state->context);
}

/* How far the ray came from the camera or its last bounce, through any transparent faces. */
static inline float rm_ray_length(const RmState *state) {
    return state->host->ray_length(state->context);
}

/* How far the ray came from the last surface, be that transparent. */
static inline float rm_segment_length(const RmState *state) {
    if (state->host->size <= offsetof(RmHost, segment_length)) return rm_ray_length(state);
    return state->host->segment_length(state->context);
}

/* The column and row of the pixel, from the top left. False if none is being rendered. */
static inline bool rm_pixel(uint32_t result[2], const RmState *state) {
    return state->host->size > offsetof(RmHost, pixel) && state->host->pixel(state->context, result);
}

/* The nearest surface within `distance` along `ray`, of this instance alone if `is_own`. False if
 * there is none. */
static inline bool rm_probe(RmProbeHit *result, const RmState *state, RmRay ray, float distance,
                            bool is_own) {
    return state->host->size > offsetof(RmHost, probe) &&
           state->host->probe(state->context, &state->head, &ray, distance, is_own, result);
}

/* The tangents of the UV set of this name, or of the first for "". False if there is none. */
static inline bool rm_tangents(RmTangents *result, const RmState *state, const char *uv_set) {
    return state->host->tangents(state->context, rm_text(uv_set), result);
}

/* The geometry's attribute of this name, interpolated. False if there is none. */
static inline bool rm_attribute(RmChannels *result, const RmState *state, const char *name) {
    return state->host->attribute(state->context, rm_text(name), result);
}

/* The corners of the triangle in world space. False if the point is not on one. */
static inline bool rm_triangle(RmPoint corners[3], const RmState *state) {
    return state->host->triangle(state->context, corners);
}

/* A number for the object, which its instances share. */
static inline uint64_t rm_object_id(const RmState *state) {
    return state->host->object_id(state->context);
}

/* A well-mixed number for this one instance, the same in every frame. */
static inline uint64_t rm_instance_id(const RmState *state) {
    return state->host->instance_id(state->context);
}

static inline RmTransform rm_object_to_world(const RmState *state) {
    return state->host->object_to_world(state->context);
}

static inline RmTransform rm_world_to_object(const RmState *state) {
    return state->host->world_to_object(state->context);
}

/* The camera looks down its own -Z. */
static inline RmTransform rm_camera_to_world(const RmState *state) {
    return state->host->camera_to_world(state->context);
}

/* Part `index` of the direct light, which may be black. Count up from 0 until it returns false. */
static inline bool rm_illumination(RmIllumination *result, const RmState *state, uint32_t index) {
    return state->host->illumination(state->context, &state->head, index, result);
}

/* The light that comes back along a ray, whose direction is a unit vector. */
static inline RmColor rm_trace(const RmState *state, RmRay ray) {
    return state->host->trace(state->context, &state->head, &ray);
}

/* How much light gets from here to `distance` along a unit vector: white if the way is free. */
static inline RmColor rm_visibility(const RmState *state, RmVector direction, float distance) {
    RmRay ray = {state->head.point, direction};
    return state->host->visibility(state->context, &state->head, &ray, distance);
}

/* Two new random numbers from 0 up to 1, which depend only on the pixel, sample and seed. */
static inline RmVector2 rm_random(const RmState *state) {
    return state->host->random(state->context);
}

#ifdef __cplusplus
}
#endif

#endif
