/* Makes every call of the library, rightly and wrongly. Its arguments are a plugin and a free path. */
#include <math.h>
#include <raymason.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOLDS(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "line %d: %s\n", __LINE__, rm_error_text()), exit(1)))
#define OK(call) HOLDS((call) == RM_OK)
#define REFUSED(call, status, words) HOLDS((call) == (status) && strstr(rm_error_text(), words))

static RmBlock add(RmScene scene, const char *type, const char *name) {
    RmBlock block;
    OK(rm_block_create(scene, type, name, &block));
    return block;
}

static RmValue get(RmBlock block, const char *param) {
    RmValue value;
    OK(rm_get(block, param, &value));
    return value;
}

static void tables(RmRegistry registry, RmScene scene) {
    size_t count;
    RmTypeInfo type = {.size = sizeof type}, unsized = {0};
    OK(rm_type_count(registry, &count));
    for (size_t index = 0; !type.name || strcmp(type.name, "point_light"); index++)
        OK(rm_type_info(registry, index, &type));
    REFUSED(rm_type_info(registry, count, &type), RM_OUT_OF_RANGE, "index");
    REFUSED(rm_type_info(registry, 0, &unsized), RM_BAD_ARGUMENT, "sizeof");

    /* A host with a later header has longer structs, and is told how much of one was filled. */
    struct { RmTypeInfo known; size_t later; } longer = {{.size = sizeof longer}, 7};
    OK(rm_type_info(registry, 0, &longer.known));
    HOLDS(longer.known.name && longer.known.size == sizeof longer.known && longer.later == 7);
    RmParamInfo param = {.size = sizeof param};
    for (size_t index = 0; !param.name || strcmp(param.name, "power"); index++)
        OK(rm_param_info(registry, "point_light", index, &param));
    HOLDS(param.min == 0 && isinf(param.max) && !strcmp(param.unit, "W") && *param.doc);

    RmBlock light;
    const char *name;
    RmTypeInfo made = {.size = sizeof made};
    OK(rm_block_create_by_type(scene, type.category, type.aa, type.bb, "lamp", &light));
    OK(rm_block_type(light, &made));
    OK(rm_block_name(light, &name));
    HOLDS(!strcmp(made.name, "point_light") && !strcmp(name, "lamp"));
    HOLDS(get(light, "power").numbers[0] == param.default_value.numbers[0]);
    OK(rm_block_remove(light));
    REFUSED(rm_set_float(light, "power", 1), RM_STALE_HANDLE, "");
}

static void values(RmScene scene) {
    RmBlock all = add(scene, "every_kind", "all");
    OK(rm_push_float(all, "floats", 0.5));
    OK(rm_push_bool(all, "bools", true));
    OK(rm_push_int(all, "ints", -7));
    OK(rm_push_string(all, "strings", "caf\xc3\xa9"));
    OK(rm_push_color(all, "colors", 1, 2, 3));
    OK(rm_push_vector(all, "vectors", 4, 5, 6));
    OK(rm_push_point(all, "points", 7, 8, 9));
    OK(rm_push_numbers(all, "points", (double[]){1, 1, 2}, 3));
    OK(rm_push_block(all, "inputs", add(scene, "clouds", "")));
    HOLDS(get(all, "floats.0").numbers[0] == 0.5 && get(all, "bools.0").integer == 1);
    HOLDS(get(all, "ints.0").integer == -7 && !strcmp(get(all, "strings.0").text, "caf\xc3\xa9"));
    HOLDS(get(all, "colors.0").numbers[2] == 3 && get(all, "vectors.0").numbers[1] == 5);
    HOLDS(get(all, "points").count == 2 && get(all, "inputs.0").kind == RM_VALUE_BLOCK);

    RmBlock clouds = get(all, "inputs.0").block;
    OK(rm_clear(all, "inputs"));
    REFUSED(rm_reset(clouds, "scale"), RM_STALE_HANDLE, "");
    OK(rm_set_numbers(all, "point", (double[]){3, 2, 1}, 3));
    OK(rm_reset(all, "point"));
    HOLDS(get(all, "point").numbers[0] == 7);
}

static void mistakes(RmRegistry registry, RmScene scene) {
    RmBlock block, light = add(scene, "point_light", "key"), mix = add(scene, "mixer", "mix");
    OK(rm_set_float(light, "power", 5));
    REFUSED(rm_set_float(light, "powr", 1), RM_UNKNOWN_NAME, "`power`");
    REFUSED(rm_set_float(light, "power", NAN), RM_OUT_OF_RANGE, "power");
    REFUSED(rm_set_bool(light, "power", true), RM_WRONG_TYPE, "power");
    REFUSED(rm_push_float(light, "power", 1), RM_WRONG_TYPE, "power");
    REFUSED(rm_set_float(light, NULL, 1), RM_BAD_ARGUMENT, "null");
    REFUSED(rm_set_string(light, "color", "\xff"), RM_BAD_ARGUMENT, "UTF-8");
    REFUSED(rm_set_array(light, "power", 99, "", 0), RM_BAD_ARGUMENT, "element");
    REFUSED(rm_set_array(light, "power", RM_ARRAY_POINT, "", SIZE_MAX), RM_BAD_ARGUMENT, "memory");
    REFUSED(rm_set_float(0, "power", 1), RM_STALE_HANDLE, "block");
    REFUSED(rm_set_float(scene, "power", 1), RM_STALE_HANDLE, "block");
    HOLDS(get(light, "power").numbers[0] == 5);
    REFUSED(rm_push_block(mix, "input", mix), RM_CYCLE, "mix");
    REFUSED(rm_block_create(scene, "mixer", "key", &block), RM_CLASH, "key");
    REFUSED(rm_block_create(scene, "mixer", "", NULL), RM_BAD_ARGUMENT, "null");
    REFUSED(rm_registry_load_plugin(registry, "nowhere.so"), RM_IO, "nowhere.so");
    REFUSED(rm_registry_load_search_path(registry, "nowhere.so"), RM_IO, "nowhere.so");

    RmScene other;
    REFUSED(rm_scene_load(registry, "nowhere.toml", &other), RM_IO, "nowhere.toml");
    OK(rm_scene_new(registry, &other));
    RmBlock stranger = add(other, "clouds", "clouds");
    REFUSED(rm_push_block(mix, "input", stranger), RM_STALE_HANDLE, "");
    OK(rm_scene_free(other));
    REFUSED(rm_block_remove(stranger), RM_STALE_HANDLE, "block");
    REFUSED(rm_scene_free(other), RM_STALE_HANDLE, "scene");
    OK(rm_block_remove(mix));
}

static bool cancel(float fraction, void *calls) { return fraction >= 0 && ++*(int *)calls < 2; }

static void rendering(RmRegistry registry, RmScene scene, const char *path) {
    RmBlock settings, ball = add(scene, "node", "ball");
    OK(rm_block_find(scene, "settings", &settings));
    OK(rm_set_int(settings, "width", 3));
    OK(rm_set_int(settings, "height", 3));
    OK(rm_set_int(settings, "samples", 2));
    add(scene, "perspective_camera", "eye");
    OK(rm_set_block(ball, "object", add(scene, "sphere", "")));
    OK(rm_set_vector(ball, "transform.translate", 0, 0, -2));
    OK(rm_set_color(ball, "material.surface", 0.25f, 0.5f, 1));

    float first[36], second[36];
    REFUSED(rm_render(scene, NULL, first, 35), RM_BAD_ARGUMENT, "36 floats");
    OK(rm_render(scene, NULL, first, 36));
    HOLDS(first[16] == 0.25f && first[19] == 1 && !*rm_warning_text());

    RmScene loaded;
    size_t counts[2];
    RmBlock blocks[2];
    OK(rm_scene_save(scene, path));
    OK(rm_scene_load(registry, path, &loaded));
    OK(rm_scene_blocks(scene, blocks, 2, &counts[0]));
    OK(rm_scene_blocks(loaded, NULL, 0, &counts[1]));
    OK(rm_render(loaded, &(RmRenderOptions){.size = sizeof(RmRenderOptions), .threads = 1}, second, 36));
    HOLDS(counts[0] == counts[1] && !memcmp(first, second, sizeof first));
    OK(rm_scene_free(loaded));

    int calls = 0;
    RmRenderOptions options = {.size = sizeof options, .progress = cancel, .user = &calls};
    OK(rm_set_int(settings, "samples", 1000000));
    REFUSED(rm_render(scene, &options, second, 36), RM_CANCELLED, "cancelled");
    HOLDS(calls == 2 && second[16] == 0.25f);
}

int main(int count, char **arguments) {
    RmRegistry registry;
    RmScene scene;
    HOLDS(count == 3 && rm_host_abi() >= RM_HOST_ABI);
    OK(rm_registry_new(&registry));
    OK(rm_registry_load_plugin(registry, arguments[1]));
    OK(rm_scene_new(registry, &scene));
    tables(registry, scene);
    values(scene);
    mistakes(registry, scene);
    rendering(registry, scene, arguments[2]);
    OK(rm_registry_free(registry));
    OK(rm_scene_free(scene));
    return 0;
}
