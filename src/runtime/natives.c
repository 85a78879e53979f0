#include "runtime/natives.h"

#include "runtime/fixed.h"
#include "runtime/powers.h"
#include "runtime/wide.h"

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

#define MATH_NATIVE(name, statement)                                                               \
    bk_fault_kind bk_native_##name(bk_machine *m, const int32_t *args, int32_t *result) {          \
        (void)m;                                                                                   \
        statement;                                                                                 \
        return BK_FAULT_NONE;                                                                      \
    }

MATH_NATIVE(sin, *result = bk_sin(*args))
MATH_NATIVE(cos, *result = bk_cos(*args))
MATH_NATIVE(sqrt, *result = bk_num_sqrt(*args))
MATH_NATIVE(floor, *result = *args >> 16)
MATH_NATIVE(ceil, *result = (*args >> 16) + ((*args & 0xFFFF) != 0))
MATH_NATIVE(round, *result = (*args >> 16) + ((*args & 0x8000) != 0))
MATH_NATIVE(truncate, *result = *args / BK_ONE)
MATH_NATIVE(degrees, *result = bk_num_mul(*args, 360))
MATH_NATIVE(ratio, if (!args[1]) return BK_FAULT_DIVISION; *result = bk_num_div(args[0], args[1]))
MATH_NATIVE(mul_div, if (!args[2]) return BK_FAULT_DIVISION;
            *result = bk_mul_div(args[0], args[1], args[2]))
MATH_NATIVE(polar, bk_polar(args[0], args[1], result))
MATH_NATIVE(direction, *result = bk_direction(args[0], args[1]))
MATH_NATIVE(rotate, rotate_vector(args, result))
MATH_NATIVE(length, *result = bk_length(args[0], args[1], args[2]))
MATH_NATIVE(normalize, normalize_vector(args, result))
MATH_NATIVE(shorter, *result = bk_shorter(args[0], args[1], args[2], args[3]))
MATH_NATIVE(dot, *result = dot_product(args))
MATH_NATIVE(lerp, *result = bk_lerp(args[0], args[1], args[2]))
MATH_NATIVE(wide, bk_run_wide(args, result))

#ifdef BK_SMALL
MATH_NATIVE(left_out, (void)args; (void)result) // NOLINT(readability-non-const-parameter)
#define LARGE_FUNCTION(name, args, results) bk_native_left_out,
#else
MATH_NATIVE(pow, *result = bk_num_pow(args[0], args[1]))
MATH_NATIVE(exp, *result = bk_num_exp(*args))
MATH_NATIVE(log, *result = bk_num_log(*args))
MATH_NATIVE(tan, *result = bk_tan(*args))
#define LARGE_FUNCTION NATIVE_FUNCTION
#endif

#ifdef BK_NO_MESH
static bk_fault_kind refuse_mesh(bk_machine *m, const int32_t *args,
                                 int32_t *result) { // NOLINT(readability-non-const-parameter)
    (void)m, (void)args, (void)result;
    return BK_FAULT_CORRUPT;
}
#define MESH_FUNCTION(name, args, results) refuse_mesh,
#else
typedef void mesh_query(const int32_t *mesh, uint32_t words, const int32_t *args, int32_t *result);

static bk_fault_kind ask_mesh(const bk_machine *m, mesh_query *query, const int32_t *args,
                              int32_t *result, uint32_t result_words) {
    uint32_t room = bk_count_of(m->image, BK_SECTION_CONSTANTS) - BK_REF_CONTENT;
    uint32_t ref = (uint32_t)args[0];
    if (ref > room || (uint32_t)m->constants[ref + BK_REF_LENGTH] > room - ref)
        return BK_FAULT_CORRUPT;
    int32_t answer[BK_MAX_NATIVE_RESULT] = {0};
    query(m->constants + ref + BK_REF_CONTENT, (uint32_t)m->constants[ref + BK_REF_LENGTH],
          args + 1, answer);
    bk_copy_words(result, answer, result_words);
    return BK_FAULT_NONE;
}

#define MESH_NATIVE(name, arg_words, result_words)                                                 \
    bk_fault_kind bk_native_##name(bk_machine *m, const int32_t *args, int32_t *result) {          \
        return ask_mesh(m, bk_mesh_##name, args, result, result_words);                            \
    }
BK_MESH_NATIVES(MESH_NATIVE)
#define MESH_FUNCTION NATIVE_FUNCTION
#endif

#define NATIVE_FUNCTION(name, args, results) bk_native_##name,
/* clang-format off */
bk_native_function *const bk_natives[BK_NATIVE_COUNT] = {
    BK_BASIC_MATH_NATIVES(NATIVE_FUNCTION) BK_POWER_NATIVES(LARGE_FUNCTION)
    BK_BASIC_BULLET_NATIVES(NATIVE_FUNCTION) BK_EXTRA_NATIVES(LARGE_FUNCTION)
    BK_MESH_NATIVES(MESH_FUNCTION)};
/* clang-format on */
