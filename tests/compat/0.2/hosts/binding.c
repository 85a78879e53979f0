/* A binding written against this release. It makes every call of binding.h.
 *
 * usage: binding compile | stripped | names | play | check */
#include "show.h"

#include <bosskit/binding.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void read_file(void *context, bk_script *script, const char *path) {
    (void)context;
    char bytes[8192];
    FILE *file = fopen(path, "rb");
    if (!file) return;
    bk_script_add_file(script, path, bytes, fread(bytes, 1, sizeof bytes, file));
    fclose(file);
}

/* With no `text`, the main file is read as the others are. */
static bk_script *compile(const char *path, const char *text) {
    bk_script *script = bk_script_new(path);
    if (text) bk_script_add_file(script, path, text, strlen(text));
    bk_script_set_reader(script, read_file, NULL);
    printf("%s compiles: %d\n", path, bk_script_compile(script));
    return script;
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    if (!file) return;
    fputs(text ? text : "", file);
    fclose(file);
}

/* ---- Compiling ---- */

static void show_diagnostic(const char *text) {
    bk_script *script = compile("typo.boss", text);
    bk_script_diagnostic found = {0};
    if (bk_script_get_diagnostic(script, 0, &found))
        printf("%s in %s, %u:%u to %u:%u, error %u, message %d, hint %d\n", found.code, found.file,
               found.line, found.column, found.end_line, found.end_column, found.is_error,
               strstr(bk_script_report(script), found.message) != NULL, found.hint != NULL);
    SHOW(bk_script_get_diagnostic(script, 100, &found));
    SHOW(bk_script_image(script, NULL) != NULL);
    bk_bout *bout = bk_bout_open(script, 0, 0);
    printf("fight %d, problem %d\n", bk_bout_fight(bout) != NULL, *bk_bout_problem(bout) != 0);
    bk_bout_close(bout);
    bk_script_free(script);
}

/* A text that the script only compares with must outlast stripping. */
static void use_stripped(void) {
    static uint32_t image[4096];
    FILE *file = fopen("password.bki", "rb");
    if (!file) return;
    bk_script *script = bk_script_new("password.bki");
    SHOW(bk_script_load_image(script, image, fread(image, 1, sizeof image, file)));
    fclose(file);
    int32_t text = 0;
    SHOW(bk_script_find_text(script, "sesame", &text));
    bk_bout *bout = bk_bout_open(script, 0, 0);
    SHOW(bk_set(bk_bout_fight(bout), BK_NO_ACTOR, bk_bout_find(bout, BK_VARIABLE, "word"), &text,
                1));
    SHOW(bk_bout_step(bout));
    bk_bout_close(bout);
    bk_script_free(script);
}

static void use_compiler(void) {
    SHOW(strcmp(bk_version(), BK_VERSION));
    SHOW(bk_fight_size() == sizeof(bk_fight) && bk_def_size() == sizeof(bk_def));
    bk_script *script = compile("knight.boss", NULL);
    for (uint32_t i = 0; bk_script_file(script, i); i++) SHOW_TEXT(bk_script_file(script, i));
    SHOW(bk_script_rate(script));

    size_t size = 0;
    const void *image = bk_script_image(script, &size);
    bk_script *loaded = bk_script_new("knight.bki");
    bk_script *damaged = bk_script_new("knight.bki");
    SHOW(bk_script_load_image(loaded, image, size));
    SHOW(bk_script_load_image(damaged, image, size / 2));
    int32_t text = 0;
    SHOW(bk_script_find_text(loaded, "grr", &text));
    SHOW(bk_script_rate(loaded));
    SHOW(bk_script_rate(damaged));
    bk_bout *bout = bk_bout_open(loaded, 5, BK_BOUT_STAND_INS);
    bk_script_free(script);
    bk_script_free(loaded);
    bk_script_free(damaged);
    SHOW(bk_bout_start_bot(bout, bk_bout_find(bout, BK_BOT, "hero")));
    while (bk_frame(bk_bout_fight(bout)) < 200 && bk_bout_step(bout) == BK_OK) continue;
    show_hash(bk_bout_fight(bout));
    bk_bout_close(bout);

    show_diagnostic("var speed = 1\nact main { wait sped }\n");
    show_diagnostic("var first = second\nvar second = 1\nact main { wait first }\n");
    bk_script_free(compile("one.xml", "<bulletml><action label='top'><fire><bullet/></fire>"
                                      "</action></bulletml>"));
    SHOW(bk_script_compile(NULL) || bk_script_file(NULL, 0) || bk_bout_fight(NULL));
}

/* ---- Names and types ---- */

static void show_type(const bk_value_type *type) {
    bk_type_info info;
    if (!bk_describe_type(type, &info)) return;
    printf(" <%u, words %u", info.kind, info.words);
    if (info.kind == BK_HOLDS_INT) printf(", %d to %d", info.low, info.high);
    if (info.kind >= BK_HOLDS_VECTOR) printf(", count %u", info.count);
    bk_type_part part;
    for (uint32_t i = 0; bk_describe_part(type, i, &part); i++) {
        printf(" %s@%u", part.name, part.offset);
        show_type(part.type);
    }
    for (uint32_t which = 0; bk_case_name(type, which); which++) {
        printf(" | %s", bk_case_name(type, which));
        for (uint32_t i = 0; bk_describe_case_part(type, which, i, &part); i++) {
            printf(" %s@%u", part.name, part.offset);
            show_type(part.type);
        }
    }
    printf(">");
}

static void show_name(const bk_script *script, bk_id id) {
    bk_script_name name = {.name = "nothing"};
    bk_script_name owner = {.name = "nothing"};
    bk_type_info info = {.name = ""};
    bk_script_describe(script, id, &name);
    bk_script_describe(script, name.owner, &owner);
    if (name.kind == BK_VARIABLE) bk_describe_type(name.type, &info);
    printf("%s of %s: kind %u, role %u, flags %u, words %u+%u `%s`", name.name, owner.name,
           name.kind, name.role, name.flags, name.words, name.argument_words, info.name);
    show_type(name.type);
    show_type(name.arguments);
    puts("");
}

static void use_names(void) {
    bk_script *script = compile("knight.boss", NULL);
    bk_bout *bout = bk_bout_open(script, 0, BK_BOUT_LOOKS);
    const char *variables[] = {"rank", "lean",     "visits",   "glow",   "camera",   "next",
                               "line", "guarding", "floor_at", "squire", "Imp.push", "weights"};
    for (size_t i = 0; i < sizeof variables / sizeof *variables; i++)
        show_name(script, bk_bout_find(bout, BK_VARIABLE, variables[i]));
    show_name(script, bk_bout_find(bout, BK_MESSAGE, "hit"));
    show_name(script, bk_bout_find(bout, BK_EXTERN_FN, "ground"));
    for (bk_id i = 0; i < 3; i++) show_name(script, bk_bout_find(bout, BK_EVENT, "swing") + i);
    SHOW(bk_bout_find(bout, BK_VARIABLE, "rang"));
    SHOW(strstr(bk_bout_problem(bout), "rank") != NULL);
    SHOW(bk_start(bk_bout_fight(bout)));
    SHOW(word_of(bk_bout_fight(bout), "glow"));

    int32_t word = 0;
    SHOW(bk_script_find_text(script, "take that", &word));
    SHOW_TEXT(bk_text(bk_bout_fight(bout), word));
    SHOW(bk_script_find_text(script, "unsaid", &word));
    SHOW(bk_num_from_double(-0.1, &word) ? word : 0);
    SHOW(bk_num_from_double(2.5 / 65536, &word) ? word : 0);
    SHOW(bk_num_from_double(40000, &word) || bk_num_from_double(NAN, &word));
    SHOW(bk_angle_from_radians(1, &word) ? word : 0);
    SHOW(bk_angle_from_radians(NAN, &word));
    bk_bout_close(bout);
    bk_script_free(script);
}

/* ---- Playing ---- */

static bool double_it(void *agrees, bk_id id, bk_actor actor, const int32_t *arguments,
                      int32_t *result) {
    (void)id, (void)actor;
    *result = arguments[0] * 2;
    return *(bool *)agrees;
}

static bk_status set_word(bk_bout *bout, const char *variable, int32_t word) {
    bk_id id = bk_bout_find(bout, BK_VARIABLE, variable);
    return bk_set(bk_bout_fight(bout), BK_NO_ACTOR, id, &word, 1);
}

static bk_bout *open_knight(bk_script *script, bool *agrees) {
    bk_bout *bout = bk_bout_open(script, 5, BK_BOUT_RECORDS);
    bk_bout_set_answerer(bout, double_it, agrees);
    SHOW(set_word(bout, "temper", 1));
    SHOW(bk_bout_step(bout));
    SHOW(word_of(bk_bout_fight(bout), "floor_at") / 65536);
    return bout;
}

static void use_bouts(void) {
    bk_script *script = compile("knight.boss", NULL);
    bool agrees = false;
    bk_bout_close(open_knight(script, &agrees));
    agrees = true;
    bk_bout *bout = open_knight(script, &agrees);
    bk_fight *fight = bk_bout_fight(bout);

    bk_bout_call call = {0};
    const int32_t yes = 1;
    SHOW(bk_bout_list_calls(bout, &call, 1));
    printf("%s(%d), call %u\n", name_of(fight, call.act), call.arguments ? call.arguments[0] : -1,
           call.call);
    SHOW(bk_bout_actor(bout, bk_actor_number(fight, call.actor)) == call.actor);
    SHOW(bk_bout_actor(bout, 99));
    SHOW(strstr(bk_bout_wait_report(bout), "swing") != NULL);
    SHOW(bk_end_call(fight, call.actor, call.act + 2, call.call, &yes, 1));
    SHOW(bk_bout_step(bout));
    bk_bullets rocks;
    bk_get_bullets_into(fight, 0, &rocks);
    printf("%u %s at %d\n", rocks.count, name_of(fight, rocks.kind), rocks.y[0] / 65536);
    show_hash(fight);

    size_t size = bk_bout_snapshot(bout, NULL, 0);
    void *snapshot = malloc(size);
    SHOW(bk_bout_snapshot(bout, snapshot, size) == size);
    SHOW(*bk_bout_fault_report(bout));
    SHOW(set_word(bout, "divisor", 0));
    SHOW(bk_bout_step(bout));
    bk_fault fault;
    bk_get_fault_into(fight, &fault);
    printf("fault %d at %s:%u\n", (int)fault.kind, fault.place.file, fault.place.line);
    SHOW(strstr(bk_bout_fault_report(bout), "10 / divisor") != NULL);
    SHOW(bk_bout_restore(bout, snapshot, size));
    free(snapshot);
    show_hash(fight);

    bk_script *edited = compile("edited.boss", "use \"knight.boss\"\nvar added = 41\n");
    SHOW(bk_bout_reload(bout, edited));
    SHOW(word_of(fight, "added") + word_of(fight, "landed"));
    SHOW(bk_bout_reload(bout, script));
    show_hash(fight);
    write_file("bout.replay", bk_bout_replay(bout));
    bk_script_free(edited);
    bk_script_free(script);
    bk_bout_close(bout);
}

/* ---- Checking ---- */

static void show_findings(bk_findings *findings) {
    printf("%s, report %d, JSON %d, replay %d\n", bk_findings_verdict(findings),
           *bk_findings_report(findings) != 0, *bk_findings_json(findings) != 0,
           *bk_findings_replay(findings) != 0);
    bk_findings_free(findings);
}

static void use_checker(void) {
    bk_script *script = compile("stuck.boss", NULL);
    SHOW(bk_script_rate(script));
    bk_findings *stuck = bk_script_check(script, NULL, NULL, 0);
    write_file("stuck.json", bk_findings_json(stuck));
    show_findings(bk_script_check(script, "patient", NULL, 1000));
    show_findings(bk_script_check(script, "patient", bk_findings_replay(stuck), 1000));
    show_findings(bk_script_check(script, "nobody", NULL, 1000));
    show_findings(stuck);
    bk_script_free(script);
}

int main(int argc, char **argv) {
    const char *part = argc == 2 ? argv[1] : "";
    if (strcmp(part, "compile") == 0) use_compiler();
    if (strcmp(part, "stripped") == 0) use_stripped();
    if (strcmp(part, "names") == 0) use_names();
    if (strcmp(part, "play") == 0) use_bouts();
    if (strcmp(part, "check") == 0) use_checker();
    return 0;
}
