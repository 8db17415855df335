/* Sets and reads a list of structs and an enum with data. Its argument is the plugin with `stack`. */
#include <raymason.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define HOLDS(condition)                                                                           \
    ((condition) ? (void)0                                                                         \
                 : (fprintf(stderr, "line %d: %s\n", __LINE__, rm_error_text()), exit(1)))
#define OK(call) HOLDS((call) == RM_OK)

int main(int count, char **arguments) {
    RmRegistry registry;
    RmScene scene;
    RmBlock paint, checker;
    RmValue value;
    const char *text;
    HOLDS(count == 2);
    OK(rm_registry_new(&registry));
    OK(rm_registry_load_plugin(registry, arguments[1]));
    OK(rm_scene_new(registry, &scene));
    OK(rm_block_create(scene, "stack", "paint", &paint));
    OK(rm_block_create(scene, "checker", "", &checker));

    OK(rm_push_toml(paint, "layers", "{}"));
    OK(rm_set_block(paint, "layers.0.color", checker));
    OK(rm_set_float(paint, "layers.0.weight", 0.5));
    OK(rm_get(paint, "layers.0", &value));
    HOLDS(value.kind == RM_VALUE_TABLE && value.count == 2 && !value.text);
    OK(rm_get_key(paint, "layers.0", 1, &text));
    HOLDS(!strcmp(text, "weight") && rm_get_key(paint, "layers.0", 2, &text) == RM_OUT_OF_RANGE);
    OK(rm_get(paint, "layers.0.color", &value));
    HOLDS(value.kind == RM_VALUE_BLOCK && value.block == checker);

    OK(rm_set_toml(paint, "response", "{ type = 'power', exponent = 3 }"));
    HOLDS(rm_set_toml(paint, "response.exponent", "-1") == RM_OUT_OF_RANGE);
    OK(rm_get(paint, "response", &value));
    HOLDS(value.kind == RM_VALUE_TABLE && !strcmp(value.text, "power"));
    OK(rm_get(paint, "response.exponent", &value));
    HOLDS(value.numbers[0] == 3);

    RmParamInfo param = {.size = sizeof param};
    OK(rm_param_info(registry, "stack", 0, &param));
    HOLDS(param.is_list && !strcmp(param.kind, "struct"));
    OK(rm_param_info(registry, "stack", 2, &param));
    HOLDS(!strcmp(param.label, "Exposure") && !strcmp(param.group, "Finish") && param.soft_max == 4);
    OK(rm_type_json(registry, "stack", &text));
    HOLDS(strstr(text, "\"exponent\""));
    OK(rm_scene_free(scene));
    OK(rm_registry_free(registry));
}
