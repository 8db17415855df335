// Raymason for host programs. Link with `pkg-config --cflags --libs raymason`.
//
// - A call that fails returns a status other than RM_OK, changes nothing, and leaves its reason in
//   rm_error_text. A null pointer, a stale handle and text that is not UTF-8 are such failures.
// - A pointer that is not null must be valid. The library copies what it keeps, and the caller
//   frees nothing but handles.
// - Every call may be made from any thread at any time. Calls on one scene take turns, except that
//   a render holds its scene only as it starts: edits made after that show in the next one.
// - The ABI only grows. Set the `size` of a struct that has one to its `sizeof`.

#ifndef RAYMASON_H
#define RAYMASON_H

// Generated from the Rust source: `RAYMASON_UPDATE=1 .ci/steps/c-header` writes it anew.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The version of the ABI that this header describes.
#define RM_HOST_ABI 1

// An array of `uint8_t`.
#define RM_ARRAY_BYTE 0

// An array of `uint32_t`.
#define RM_ARRAY_INDEX 1

// An array of `float`.
#define RM_ARRAY_FLOAT 2

// An array of 2D vectors, each two floats.
#define RM_ARRAY_VECTOR2 3

// An array of vectors, each three floats.
#define RM_ARRAY_VECTOR 4

// An array of points, each three floats.
#define RM_ARRAY_POINT 5

// An array of colours, each three floats.
#define RM_ARRAY_COLOR 6

// How a call ended. Later versions may add to these.
enum RmStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It succeeded.
    RM_OK = 0,
    // A null pointer, text that is not UTF-8, or a struct whose `size` is too small.
    RM_BAD_ARGUMENT = 1,
    // A handle to something that has gone, or to another sort of thing.
    RM_STALE_HANDLE = 2,
    // No parameter, block or block type has this name.
    RM_UNKNOWN_NAME = 3,
    // A value or a block of the wrong type.
    RM_WRONG_TYPE = 4,
    // A value or an index out of range, or a number that is not finite.
    RM_OUT_OF_RANGE = 5,
    // Values that make no sense together, or a missing one.
    RM_INVALID = 6,
    // A name that is taken.
    RM_CLASH = 7,
    // A connection that would make a block depend on itself.
    RM_CYCLE = 8,
    // A file that is not well formed.
    RM_SYNTAX = 9,
    // Something that this version cannot use.
    RM_UNSUPPORTED = 10,
    // Input past a stated limit.
    RM_LIMIT = 11,
    // A file that cannot be read or written.
    RM_IO = 12,
    // Rust code panicked, most likely a block's.
    RM_PANIC = 13,
    // The progress callback stopped a render.
    RM_CANCELLED = 14,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RmStatus RmStatus;
#else
typedef int32_t RmStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// Which fields of an `RmValue` count. Later versions may add to these.
enum RmValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    // It is not set.
    RM_VALUE_NONE = 0,
    // `integer` is 0 or 1.
    RM_VALUE_BOOL = 1,
    // See `integer`.
    RM_VALUE_INT = 2,
    // The first `count` of `numbers`: one for a float, three for a colour, 16 for a matrix by rows.
    RM_VALUE_NUMBERS = 3,
    // See `text`.
    RM_VALUE_TEXT = 4,
    // It is connected to `block`.
    RM_VALUE_BLOCK = 5,
    // A list of `count` elements, which are read as "param.0" and so on.
    RM_VALUE_LIST = 6,
    // An array of `count` elements.
    RM_VALUE_ARRAY = 7,
    // A struct, a map, or a variant with data whose name is `text`. It has `count` parts that are
    // set, which `rm_get_key` names, and which are read as "param.key".
    RM_VALUE_TABLE = 8,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum RmValueKind RmValueKind;
#else
typedef int32_t RmValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A set of block types. No handle is ever 0.
typedef uint64_t RmRegistry;

// A block type. Its text is never null, and lasts as long as the library.
typedef struct RmTypeInfo {
    // The caller sets this.
    size_t size;
    const char *name;
    const char *doc;
    // The crate or plugin that defines it.
    const char *origin;
    // These three are its `BlockType`.
    const char *category;
    uint32_t aa;
    uint32_t bb;
    uint32_t version;
    size_t param_count;
} RmTypeInfo;

// A block of a scene. It needs no freeing, and goes stale when the block or the scene goes.
typedef uint64_t RmBlock;

// The value of a parameter. The fields that its kind does not use are zero.
typedef struct RmValue {
    RmValueKind kind;
    size_t count;
    int64_t integer;
    double numbers[16];
    const char *text;
    RmBlock block;
} RmValue;

// One row of a regist table. Its text is never null, and lasts as long as the library.
typedef struct RmParamInfo {
    // The caller sets this.
    size_t size;
    const char *name;
    const char *doc;
    const char *unit;
    // Its type as `raymason info` gives it: "float", "input<color>", "array<point>", "struct" and so on.
    const char *kind;
    // The names that a "choice" takes, with a space between them.
    const char *choices;
    // Whether it is a list of its kind, and takes pushes.
    bool is_list;
    // Whether it must be set before a render.
    bool is_required;
    // Whether it takes a shader or another block.
    bool is_connectable;
    // The range of its numbers, which is infinite where it is open.
    double min;
    double max;
    struct RmValue default_value;
    // What a page calls it, and the heading that it shows it under.
    const char *label;
    const char *group;
    // When it has an effect, such as "coat > 0". Empty for always.
    const char *condition;
    // Where a slider starts and ends: `min` and `max`, unless the type says otherwise.
    double soft_min;
    double soft_max;
    // The length that a list always has, or else zero.
    size_t fixed_length;
    // Whether pages leave it out.
    bool is_hidden;
} RmParamInfo;

// A graph of blocks.
typedef uint64_t RmScene;

// How to render. Zero is the default of each field but `size`.
typedef struct RmRenderOptions {
    // The caller sets this.
    size_t size;
    // When the shutter opens. Frame 1 is at 0.
    double seconds;
    // How many threads to use, or 0 for one for each core. The picture is the same.
    uint32_t threads;
    // Hears how far the render is, from 0 to 1, and returns false to cancel it. It is called on
    // the thread that called `rm_render`, about ten times a second, and may call this library.
    bool (*progress)(float fraction, void *user);
    // Passed to `progress` and `channel`.
    void *user;
    // The names of the passes or shaders to record, such as "depth,light_groups".
    const char *passes;
    // Gets each channel of each pass when the render ends, such as "R" of "light_key". `values`
    // has one for each pixel, in rows from the top, and lasts until it returns.
    void (*channel)(const char *pass, const char *channel, const float *values, void *user);
    // A file to write once the render is finished: an .exr with all passes, a .png or a .jpg.
    const char *output;
} RmRenderOptions;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library's ABI. It serves hosts built for this and all earlier versions.
uint32_t rm_host_abi(void);

// Why this thread's latest failed call failed. It is never null, and valid until another fails.
const char *rm_error_text(void);

// The warnings of this thread's latest `rm_scene_load` or `rm_render`, such as shaders that
// failed. It is empty if there were none, and valid until the next of those calls.
const char *rm_warning_text(void);

// Makes a registry of the built-in block types. It loads no plugin by itself.
RmStatus rm_registry_new(RmRegistry *registry);

// Frees a registry. The scenes that were made from it live on.
RmStatus rm_registry_free(RmRegistry registry);

// Adds the types of a plugin, for scenes made after this. A plugin is trusted native code.
RmStatus rm_registry_load_plugin(RmRegistry registry, const char *path);

// Loads all or none of the libraries and folders in a list such as RAYMASON_PLUGIN_PATH.
RmStatus rm_registry_load_search_path(RmRegistry registry, const char *search_path);

// How many block types there are.
RmStatus rm_type_count(RmRegistry registry, size_t *count);

// Describes a block type. They are in the order of their names.
RmStatus rm_type_info(RmRegistry registry, size_t index, struct RmTypeInfo *info);

// Describes a parameter of a block type. They are in the order of their declaration.
RmStatus rm_param_info(RmRegistry registry,
                       const char *type_name,
                       size_t index,
                       struct RmParamInfo *info);

// A block type as `raymason info TYPE --json` gives it, with the fields of its structs, its
// variants and its metadata. The text lasts as long as the library.
RmStatus rm_type_json(RmRegistry registry, const char *type_name, const char **json);

// Makes a scene that has only the block "settings".
RmStatus rm_scene_new(RmRegistry registry, RmScene *scene);

// Opens any file that `raymason render` takes, and gives it a camera and lights if it needs them.
RmStatus rm_scene_load(RmRegistry registry, const char *path, RmScene *scene);

// Writes a scene file, whole or not at all.
RmStatus rm_scene_save(RmScene scene, const char *path);

// Frees a scene and its blocks. A render of it that has started goes on to its end.
RmStatus rm_scene_free(RmScene scene);

// Gives how many blocks a scene has, and the first `capacity` of them.
RmStatus rm_scene_blocks(RmScene scene, RmBlock *blocks, size_t capacity, size_t *count);

// Adds a block with its defaults. It is initialised when the scene is next rendered.
//
// A name holds its block. With the name "" it has none, and goes with its last dependant.
RmStatus rm_block_create(RmScene scene, const char *type_name, const char *name, RmBlock *block);

// As `rm_block_create`, for the type with this `BlockType`.
RmStatus rm_block_create_by_type(RmScene scene,
                                 const char *category,
                                 uint32_t aa,
                                 uint32_t bb,
                                 const char *name,
                                 RmBlock *block);

// The block with this name.
RmStatus rm_block_find(RmScene scene, const char *name, RmBlock *block);

// A block's name, or "". It is valid until this thread's next call of this function.
RmStatus rm_block_name(RmBlock block, const char **name);

// Describes a block's type.
RmStatus rm_block_type(RmBlock block, struct RmTypeInfo *info);

// Takes away a block's name. It goes now if nothing depends on it, or else with its last dependant.
RmStatus rm_block_remove(RmBlock block);

// Sets a number.
//
// `param` may be a path, such as "transform.translate" or "layers.2.weight", here and in the calls below.
RmStatus rm_set_float(RmBlock block,
                      const char *param,
                      double value);

// Sets a switch.
RmStatus rm_set_bool(RmBlock block, const char *param, bool value);

// Sets a whole number.
RmStatus rm_set_int(RmBlock block, const char *param, int64_t value);

// Sets text, a path, a choice, "#rrggbb", or the name of a block to connect.
RmStatus rm_set_string(RmBlock block, const char *param, const char *value);

// Sets a linear colour.
RmStatus rm_set_color(RmBlock block, const char *param, float r, float g, float b);

// Sets a vector.
RmStatus rm_set_vector(RmBlock block, const char *param, float x, float y, float z);

// Sets a point.
RmStatus rm_set_point(RmBlock block, const char *param, float x, float y, float z);

// Sets what a scene file writes as `[...]` of floats: a 2D vector, a quaternion, a matrix by rows.
RmStatus rm_set_numbers(RmBlock block, const char *param, const double *values, size_t count);

// Sets a connection to a block of the same scene.
RmStatus rm_set_block(RmBlock block, const char *param, RmBlock source);

// Sets an array to a copy of `count` elements. `element` is RM_ARRAY_POINT or the like.
RmStatus rm_set_array(RmBlock block,
                      const char *param,
                      uint32_t element,
                      const void *elements,
                      size_t count);

// Sets a value of any shape from its text in a scene file, such as `{ type = "power", exponent = 3 }`.
RmStatus rm_set_toml(RmBlock block,
                     const char *param,
                     const char *value);

// Puts a parameter back to its default, which disconnects it, or takes an entry out of a map.
RmStatus rm_reset(RmBlock block, const char *param);

// Empties a list or a map.
RmStatus rm_clear(RmBlock block, const char *param);

// Adds to a list what `rm_set_float` sets.
RmStatus rm_push_float(RmBlock block, const char *param, double value);

// Adds to a list what `rm_set_bool` sets.
RmStatus rm_push_bool(RmBlock block, const char *param, bool value);

// Adds to a list what `rm_set_int` sets.
RmStatus rm_push_int(RmBlock block, const char *param, int64_t value);

// Adds to a list what `rm_set_string` sets.
RmStatus rm_push_string(RmBlock block, const char *param, const char *value);

// Adds to a list what `rm_set_color` sets.
RmStatus rm_push_color(RmBlock block, const char *param, float r, float g, float b);

// Adds to a list what `rm_set_vector` sets.
RmStatus rm_push_vector(RmBlock block, const char *param, float x, float y, float z);

// Adds to a list what `rm_set_point` sets.
RmStatus rm_push_point(RmBlock block, const char *param, float x, float y, float z);

// Adds to a list what `rm_set_numbers` sets.
RmStatus rm_push_numbers(RmBlock block, const char *param, const double *values, size_t count);

// Adds to a list what `rm_set_block` sets.
RmStatus rm_push_block(RmBlock block, const char *param, RmBlock source);

// Adds to a list what `rm_set_toml` sets. "{}" adds a struct with its defaults.
RmStatus rm_push_toml(RmBlock block, const char *param, const char *value);

// What a parameter was set to, or else its default. Text in it is valid until this thread's next
// call of this function.
RmStatus rm_get(RmBlock block, const char *param, struct RmValue *value);

// The key of a part of an RM_VALUE_TABLE, as it is written in a path. It is valid until this
// thread's next call of this function.
RmStatus rm_get_key(RmBlock block, const char *param, size_t index, const char **key);

// Renders a scene as its block "settings" says, and returns when that is done.
//
// `rgba` has room for `count` floats, at least four for each pixel: linear red, green and blue,
// and how much of the pixel geometry covers. Rows run from the top, and what the settings crop is
// zeros. After RM_CANCELLED it holds the picture so far. `options` may be null. The next render
// reuses whatever has not changed.
RmStatus rm_render(RmScene scene, const struct RmRenderOptions *options, float *rgba, size_t count);

// Bounds the memory that all textures of the process hold. The default is a third of what is free.
void rm_set_texture_memory(uint64_t bytes);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* RAYMASON_H */
