/* Values as text and JSON. */
#include "playback/host.h"
#include "playback/values/value_text.h"

#include <string.h>

static int compile(void **state) {
    *state = bk_compile_text(
        "enum Word { wave, dash(distance: num, twice: bool) }\n"
        "struct Skill { attack: int, word: Word }\n"
        "actor Imp { }\n"
        "const steps: [int] = [4, 5, 6]\n"
        "var whole: int\n var hp: 0..400\n var size: num\n var aimed: angle\n"
        "var lit: bool\n var at: vec2\n var word: Word\n var skill: Skill\n"
        "var pair: [num; 2]\n var foe: Imp\n var path: [int] = steps\n"
        "var line: text = \"Say \\\"h\xC3\xA9\\\"\\n\"\n var name = \"Hi there\"\n");
    return 0;
}

static const bk_type *type_of(const bk_program *program, const char *variable) {
    bk_problem problem;
    bk_id id = bk_find_symbol(program, BK_VARIABLE, 0, "variable", variable, &problem);
    if (id == BK_NO_ID) fail_msg("%s", problem.text);
    return bk_symbol_type(program, id);
}

static void values_read_and_write(void **state) {
    static const struct {
        const char *variable, *typed;
        int32_t first_word;
        const char *text, *json;
    } cases[] = {
        {"whole", "-2147483648", INT32_MIN, "-2147483648", "-2147483648"},
        {"whole", " 1_000 ", 1000, "1000", "1000"},
        {"whole", "2.5s", 150, "150", "150"},
        {"whole", "0xFFFFFFFE", -2, "-2", "-2"},
        {"whole", "#ff8000", (int32_t)0xFF8000FF, "-8388353", "-8388353"},
        {"hp", "400", 400, "400", "400"},
        {"size", "0.546875", 35840, "0.54688", "0.54688"},
        {"size", "-.1", -6554, "-0.1", "-0.1"},
        {"size", "1e-2", 655, "0.01", "0.01"},
        {"size", "-32768", INT32_MIN, "-32768", "-32768"},
        {"aimed", "45deg", 1 << 29, "45deg", "45"},
        {"aimed", "0.75turn", -(1 << 30), "-90deg", "-90"},
        {"aimed", "370", 119304647, "10deg", "10"},
        {"lit", "true", 1, "true", "true"},
        {"at", "1.5,2", BK_NUM(1.5), "vec2(1.5, 2)", "[1.5,2]"},
        {"at", "vec2(y: 2, x: 1)", BK_NUM(1), "vec2(1, 2)", "[1,2]"},
        {"word", "Word.wave", 0, "wave", "\"wave\""},
        {"word", "dash(3, true)", 1, "dash(distance: 3, twice: true)",
         "{\"case\":\"dash\",\"distance\":3,\"twice\":true}"},
        {"skill", "Skill(word: wave, attack: 7)", 7, "(attack: 7, word: wave)",
         "{\"attack\":7,\"word\":\"wave\"}"},
        {"pair", "[1,0.5]", BK_NUM(1), "[1, 0.5]", "[1,0.5]"},
        {"foe", "#3", 3, "#3", "3"},
        {"foe", "none", 0, "none", "null"},
        {"name", "", 0, "\"\"", "\"\""},
        {"path", "[]", 0, "[]", "[]"},
        /* Where a constant lies is the compiler's affair. */
        {"name", "Hi there", -1, "\"Hi there\"", "\"Hi there\""},
        {"line", "\"Say \\\"h\xC3\xA9\\\"\\n\"", -1, "\"Say \\\"h\xC3\xA9\\\"\\n\"",
         "\"Say \\\"h\xC3\xA9\\\"\\n\""},
        {"path", "[4,5,6]", -1, "[4, 5, 6]", "[4,5,6]"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int32_t words[8];
        bk_problem problem;
        bk_typed_value value = {*state, NULL, type_of(*state, cases[i].variable), words};
        if (!bk_parse_value(*state, value.type, cases[i].typed, words, &problem))
            fail_msg("%s: %s", cases[i].typed, problem.text);
        if (cases[i].first_word != -1) assert_int_equal(words[0], cases[i].first_word);
        bk_buffer text = {0};
        bk_add_value(&text, value);
        assert_string_equal(text.text, cases[i].text);
        bk_buffer_clear(&text);
        bk_add_json(&text, value);
        assert_string_equal(text.text, cases[i].json);
        bk_buffer_free(&text);
    }
}

static void bad_values_name_their_cause(void **state) {
    static const char *const cases[][3] = {
        {"hp", "401", "401 is outside 0..400"},
        {"whole", "2147483648", "is outside"},
        {"whole", "1.5", "not a whole number"},
        {"whole", "", "nothing follows"},
        {"whole", "12 monkeys", "found `monkeys`"},
        {"size", "32768", "under 32768"},
        {"size", "0,5", "decimal comma"},
        {"size", "nan", "expected a number"},
        {"size", "1e999", "expected a number"},
        {"size",
         "\xE3\x80\x80"
         "1",
         "full-width space"},
        {"size", "\xF0", "expected a number"},
        {"lit", "yes", "true or false"},
        {"at", "1", "`y` is missing"},
        {"at", "vec2(1, 2, 3)", "expected `)`"},
        {"word", "wav", "one of wave, dash"},
        {"pair", "[1]", "expected 2 values, found 1"},
        {"name", "Bye", "one that the script has"},
        {"word", "\xE2\x80\x9Cwave\xE2\x80\x9D", "curly quote"},
        {"line", "\"open", "closing quote"},
        {"path", "[4, 5]", "one of the script's constants"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        int32_t words[8];
        bk_problem problem;
        assert_false(
            bk_parse_value(*state, type_of(*state, cases[i][0]), cases[i][1], words, &problem));
        if (!strstr(problem.text, cases[i][2])) fail_msg("%s: %s", cases[i][1], problem.text);
    }
}

static void any_num_or_angle_keeps_its_bits(void **state) {
    const bk_type *types[] = {type_of(*state, "size"), type_of(*state, "aimed")};
    const int32_t edges[] = {INT32_MIN, INT32_MAX, -1, 1};
    bk_buffer text = {0};
    for (uint32_t i = 0; i < 100000; i++) {
        int32_t word = i < 8 ? edges[i / 2] : (int32_t)bk_noise(1, i) >> i % 31, back;
        bk_problem problem;
        bk_buffer_clear(&text);
        bk_add_value(&text, (bk_typed_value){*state, NULL, types[i % 2], &word});
        assert_true(bk_parse_value(*state, types[i % 2], text.text, &back, &problem));
        assert_int_equal(back, word);
    }
    bk_buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(values_read_and_write),
                                       cmocka_unit_test(bad_values_name_their_cause),
                                       cmocka_unit_test(any_num_or_angle_keeps_its_bits)};
    return cmocka_run_group_tests(tests, compile, bk_free_arena);
}
