/* Stands for a Rust plugin of another ABI. Any call into it ends the program. */
#include <stdint.h>
#include <stdlib.h>

static const struct {
    uint32_t abi;
    uint64_t fingerprint;
    void (*functions[2])(void);
} table = {ABI, 1, {abort, abort}};

const void *raymason_rust_plugin(void) { return &table; }
