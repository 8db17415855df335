/* Renders light groups into its own memory and to an EXR, whose path is its argument. */
#include <raymason.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOLDS(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "line %d: %s\n", __LINE__, rm_error_text()), exit(1)))
#define OK(call) HOLDS((call) == RM_OK)

enum { SIDE = 8, PIXELS = SIDE * SIDE };

typedef struct {
    float sum[PIXELS], sky[PIXELS], depth[PIXELS];
} Passes;

static void keep(const char *pass, const char *channel, const float *values, void *user) {
    Passes *passes = user;
    if (!strcmp(pass, "depth")) memcpy(passes->depth, values, sizeof passes->depth);
    if (strcmp(channel, "R")) return;
    if (!strcmp(pass, "light_sky")) memcpy(passes->sky, values, sizeof passes->sky);
    for (int at = 0; at < PIXELS; at++) passes->sum[at] += values[at];
}

static RmBlock place(RmScene scene, const char *name, const char *object, const char *position) {
    RmBlock node;
    OK(rm_block_create(scene, "node", name, &node));
    OK(rm_set_toml(node, "object", object));
    OK(rm_set_toml(node, "transform.translate", position));
    return node;
}

int main(int count, char **arguments) {
    RmRegistry registry;
    RmScene scene;
    RmBlock settings;
    HOLDS(count == 2);
    OK(rm_registry_new(&registry));
    OK(rm_scene_new(registry, &scene));
    OK(rm_block_find(scene, "settings", &settings));
    OK(rm_set_int(settings, "width", SIDE));
    OK(rm_set_int(settings, "height", SIDE));
    OK(rm_set_int(settings, "samples", 4));
    OK(rm_set_bool(settings, "transparent", true));
    OK(rm_set_string(settings, "filter", "tent"));
    OK(rm_set_toml(settings, "crop", "[0.25, 0, 1, 1]"));
    place(scene, "eye", "{ type = 'perspective_camera' }", "[0, 0, 5]");
    place(scene, "ball", "{ type = 'sphere' }", "[0, 0, 0]");
    place(scene, "key", "{ type = 'point_light', power = 400 }", "[0, 0, 5]");
    RmBlock sky = place(scene, "sky", "{ type = 'environment_light' }", "[0, 0, 0]");
    OK(rm_set_string(sky, "light_group", "sky"));

    static float rgba[PIXELS][4];
    static Passes passes;
    RmRenderOptions options = {.size = sizeof options, .passes = "light_groups, depth"};
    HOLDS(rm_render(scene, &options, rgba[0], PIXELS * 4) == RM_BAD_ARGUMENT);
    options.channel = keep;
    options.user = &passes;
    options.output = "picture.gif";
    HOLDS(rm_render(scene, &options, rgba[0], PIXELS * 4) != RM_OK && rgba[36][3] == 0);
    options.output = arguments[1];
    OK(rm_render(scene, &options, rgba[0], PIXELS * 4));

    for (int at = 0; at < PIXELS; at++) {
        float error = passes.sum[at] - rgba[at][0];
        HOLDS(error * error < 1e-8);
    }
    int middle = SIDE * SIDE / 2 + SIDE / 2, corner = PIXELS - 1;
    HOLDS(passes.sky[middle] > 0 && passes.sky[middle] < rgba[middle][0]);
    HOLDS(passes.depth[middle] > 4 && passes.depth[middle] < 4.5);
    HOLDS(rgba[corner][0] == 0 && rgba[corner][3] == 0);
    OK(rm_scene_free(scene));
    OK(rm_registry_free(registry));
}
