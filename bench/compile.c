/* Compiles the largest example with the libraries that it uses, beside as many lines of Lua: as
 * commands, and then as library calls, which leaves out the start of a process. */
#include "base/buffer.h"
#include "harness.h"

#include <lauxlib.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char script[] = "examples/skeith/skeith.boss";

/* Twelve lines of ordinary game code, with a comment and a gap, as the scripts have. */
#define LUA_FUNCTION                                                                               \
    "-- Strikes each living member of the party who is in range, and reports it.\n"                \
    "function strike_%u(party, skill, origin)\n"                                                   \
    "  local total = 0\n"                                                                          \
    "  for slot, member in ipairs(party) do\n"                                                     \
    "    if member.hp > 0 and distance(member.pos, origin) < skill.range * 1.5 then\n"             \
    "      total = total + math.min(member.hp, skill.attack - member.defence // 2)\n"              \
    "      emit(\"struck\", {slot = slot, damage = total})\n"                                      \
    "    end\n"                                                                                    \
    "  end\n"                                                                                      \
    "  return total\n"                                                                             \
    "end\n"                                                                                        \
    "\n"

typedef struct job {
    const char *const *argv;
    const bk_buffer *lua;
    double lines;
} job;

static double count_lines(const char *text) {
    double lines = 0;
    for (; *text; text++) lines += *text == '\n';
    return lines;
}

static double script_lines(void) {
    bk_program *program = bk_bench_compile(script, NULL);
    double lines = 0;
    for (uint32_t i = 0; i < program->sources.file_count; i++)
        lines += count_lines(program->sources.files[i].text);
    bk_free_program(program);
    return lines;
}

static double run_command(void *context, double *work) {
    const job *j = context;
    *work = j->lines;
    return bk_bench_command(j->argv);
}

static double run_compiler(void *context, double *work) {
    *work = ((const job *)context)->lines;
    double start = bk_bench_clock();
    bk_free_program(bk_bench_compile(script, NULL));
    return bk_bench_clock() - start;
}

static double run_lua_parser(void *context, double *work) {
    const job *j = context;
    *work = j->lines;
    double start = bk_bench_clock();
    lua_State *lua = luaL_newstate();
    if (!lua || luaL_loadstring(lua, j->lua->text) != 0) bk_bench_fail("Lua refused its script");
    lua_close(lua);
    return bk_bench_clock() - start;
}

int main(int argc, char **argv) {
    if (argc != 2) bk_bench_fail("give the path of the bosskit command");
    double lines = script_lines();
    bk_buffer lua = {0};
    for (unsigned i = 0; i * 12 < lines; i++) bk_buffer_print(&lua, LUA_FUNCTION, i);
    char path[] = "/tmp/bosskit-bench-XXXXXX";
    int file = mkstemp(path);
    if (lua.failed || file < 0 || write(file, lua.text, lua.length) != (ssize_t)lua.length)
        bk_bench_fail("cannot write %s", path);
    close(file);

    job ours = {(const char *[]){argv[1], "build", script, "-o", "/dev/null", NULL}, NULL, lines};
    job theirs = {(const char *[]){"luac5.4", "-o", "/dev/null", path, NULL}, &lua,
                  count_lines(bk_buffer_text(&lua))};
    bk_side sides[] = {{.name = "bosskit build", .run = run_command, .context = &ours},
                       {.name = "luac", .run = run_command, .context = &theirs},
                       {.name = "bosskit", .run = run_compiler, .context = &ours},
                       {.name = "Lua 5.4", .run = run_lua_parser, .context = &theirs}};
    bk_take_turns(sides, 2, 41);
    bk_take_turns(sides + 2, 2, 41);
    unlink(path);
    char work[80];
    bk_row row = {work, "script", 1, .tolerance = 0.02, .within = 5};
    snprintf(work, sizeof work, "compile Skeith, %.0f lines, as a command", lines);
    bk_print_row(&row, &sides[0], &sides[1]);
    snprintf(work, sizeof work, "compile Skeith, %.0f lines, as a call", lines);
    bk_print_row(&row, &sides[2], &sides[3]);
    bk_buffer_free(&lua);
    return 0;
}
