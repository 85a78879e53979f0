#include "runtime/natives.h"

#include "runtime/fixed.h"
#include "runtime/shots.h"

#define NATIVE_WORDS(name, args, results) {args, results},
#define MESH_NATIVE_WORDS(name, args, results) {(args) + 1, results},
const unsigned char bk_native_words[BK_NATIVE_COUNT][2] = {BK_MATH_NATIVES(
    NATIVE_WORDS) BK_BULLET_NATIVES(NATIVE_WORDS) BK_MESH_NATIVES(MESH_NATIVE_WORDS)};

static void rotate_vector(const int32_t *args, int32_t *result) {
    int32_t along[2];
    int32_t across[2];
    bk_polar(args[2], args[0], along);
    bk_polar(args[2], args[1], across);
    result[0] = bk_num_sub(along[0], across[1]);
    result[1] = bk_num_add(along[1], across[0]);
}

static void normalize_vector(const int32_t *args, int32_t *result) {
    int32_t v[3] = {args[0], args[1], args[2]};
    int32_t length = bk_length(v[0], v[1], v[2]);
    if (length == INT32_MAX) {
        for (int i = 0; i < 3; i++) v[i] /= 2;
        length = bk_length(v[0], v[1], v[2]);
    }
    for (int i = 0; i < 3; i++) result[i] = v[i] ? bk_num_div(v[i], length ? length : 1) : 0;
}

static int32_t dot_product(const int32_t *args) {
    /* Three whole products could overflow; quarters of them cannot. */
    int64_t quarters = BK_ONE / 8;
    for (int i = 0; i < 3; i++) quarters += bk_wide_mul(args[i], args[i + 3]) >> 2;
    return bk_saturate(quarters >> 14);
}

bool bk_math_native(bk_native native, const int32_t *args, int32_t *result) {
    int32_t x = args[0];
    switch (native) {
    case BK_NATIVE_sin: *result = bk_sin(x); break;
    case BK_NATIVE_cos: *result = bk_cos(x); break;
    case BK_NATIVE_sqrt: *result = bk_num_sqrt(x); break;
    case BK_NATIVE_floor: *result = x >> 16; break;
    case BK_NATIVE_ceil: *result = (x >> 16) + ((x & 0xFFFF) != 0); break;
    case BK_NATIVE_round: *result = (x >> 16) + ((x & 0x8000) != 0); break;
    case BK_NATIVE_truncate: *result = x / BK_ONE; break;
    case BK_NATIVE_degrees: *result = bk_num_mul(x, 360); break;
    case BK_NATIVE_ratio:
        if (args[1] == 0) return false;
        *result = bk_num_div(x, args[1]);
        break;
    case BK_NATIVE_mul_div:
        if (args[2] == 0) return false;
        *result = bk_mul_div(x, args[1], args[2]);
        break;
    case BK_NATIVE_polar: bk_polar(x, args[1], result); break;
    case BK_NATIVE_direction: *result = bk_direction(x, args[1]); break;
    case BK_NATIVE_rotate: rotate_vector(args, result); break;
    case BK_NATIVE_length: *result = bk_length(x, args[1], args[2]); break;
    case BK_NATIVE_normalize: normalize_vector(args, result); break;
    case BK_NATIVE_shorter: *result = bk_shorter(x, args[1], args[2], args[3]); break;
    default: *result = dot_product(args); break;
    }
    return true;
}

#ifndef BK_NO_MESH
static void run_mesh_native(bk_machine *m, bk_native native, const int32_t *args, int32_t *result) {
    uint32_t constants = bk_count_of(m->image, BK_SECTION_CONSTANTS);
    uint32_t ref = (uint32_t)args[0];
    if (ref > constants - BK_REF_CONTENT ||
        (uint32_t)m->constants[ref + BK_REF_LENGTH] > constants - BK_REF_CONTENT - ref) {
        bk_raise(m, BK_FAULT_CORRUPT, 0);
        return;
    }
    const int32_t *mesh = m->constants + ref + BK_REF_CONTENT;
    uint32_t words = (uint32_t)m->constants[ref + BK_REF_LENGTH];
    int32_t answer[BK_MAX_NATIVE_RESULT] = {0};
#define MESH_CASE(name, arg_words, result_words)                                                   \
    case BK_NATIVE_##name: bk_mesh_##name(mesh, words, args + 1, answer); break;
    switch (native) {
        BK_MESH_NATIVES(MESH_CASE)
    default: break;
    }
    bk_copy_words(result, answer, bk_native_words[native][1]);
}
#endif

void bk_run_native(bk_machine *m, bk_native native, const int32_t *args, int32_t *result) {
    if ((int)native < BK_FIRST_BULLET_NATIVE) {
        if (!bk_math_native(native, args, result)) bk_raise(m, BK_FAULT_DIVISION, 0);
    } else if ((int)native < BK_FIRST_MESH_NATIVE) {
        bk_bullet_native(m, native, args, result);
    } else {
#ifdef BK_NO_MESH
        bk_raise(m, BK_FAULT_CORRUPT, 0);
#else
        run_mesh_native(m, native, args, result);
#endif
    }
}
