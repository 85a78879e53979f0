/* Many tracks that do a little arithmetic and wait, beside Lua tables, Lua coroutines and C
 * protothreads, each on a timing wheel. It is built once for each Lua, as their libraries cannot
 * share a program. */
#include "tracks.h"
#include "harness.h"
#include "track_peers.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRACKS = BK_WHEEL_TRACKS, FRAMES = 200 };

#ifdef LUA_JITLIBNAME
static const char peer_name[] = "LuaJIT coroutines", tables_name[] = "LuaJIT tables";
static const double goal = 4;
#else
static const char peer_name[] = "Lua 5.4 coroutines", tables_name[] = "Lua 5.4 tables";
static const double goal = 10;
#endif

/* Given a number of tracks, it runs their first frame and returns a function that runs more. */
static const char peer_script[] = "local tracks = ...\n"
                                  "local wrap, yield = coroutine.wrap, coroutine.yield\n"
                                  "local total, resumes, now = 0, 0, 0\n"
                                  "local wheel, sizes = {}, {}\n"
                                  "for slot = 1, 16 do wheel[slot], sizes[slot] = {}, 0 end\n"
                                  "local function worker(x)\n"
                                  "  while true do\n"
                                  "    x = (x * 75 + 74) % 65537\n"
                                  "    local frames = x % 8 + 1\n"
                                  "    total = total + frames\n"
                                  "    yield(frames)\n"
                                  "  end\n"
                                  "end\n"
                                  "local function schedule(track, frames)\n"
                                  "  local slot = (now + frames) % 16 + 1\n"
                                  "  local size = sizes[slot] + 1\n"
                                  "  sizes[slot], wheel[slot][size] = size, track\n"
                                  "end\n"
                                  "for i = 1, tracks do\n"
                                  "  local track = wrap(worker)\n"
                                  "  schedule(track, track(i))\n"
                                  "end\n"
                                  "return function(frames)\n"
                                  "  for _ = 1, frames do\n"
                                  "    now = now + 1\n"
                                  "    local slot = now % 16 + 1\n"
                                  "    local due, count = wheel[slot], sizes[slot]\n"
                                  "    sizes[slot], resumes = 0, resumes + count\n"
                                  "    for i = 1, count do\n"
                                  "      local track = due[i]\n"
                                  "      schedule(track, track())\n"
                                  "    end\n"
                                  "  end\n"
                                  "  return total, resumes\n"
                                  "end\n";

/* The same, where a track is a table with a state and a function that steps it. */
static const char tables_script[] = "local tracks = ...\n"
                                    "local total, resumes, now = 0, 0, 0\n"
                                    "local wheel, sizes = {}, {}\n"
                                    "for slot = 1, 16 do wheel[slot], sizes[slot] = {}, 0 end\n"
                                    "local function step(track)\n"
                                    "  local x = (track.x * 75 + 74) % 65537\n"
                                    "  local frames = x % 8 + 1\n"
                                    "  track.x, total = x, total + frames\n"
                                    "  local slot = (now + frames) % 16 + 1\n"
                                    "  local size = sizes[slot] + 1\n"
                                    "  sizes[slot], wheel[slot][size] = size, track\n"
                                    "end\n"
                                    "for i = 1, tracks do step({x = i, step = step}) end\n"
                                    "return function(frames)\n"
                                    "  for _ = 1, frames do\n"
                                    "    now = now + 1\n"
                                    "    local slot = now % 16 + 1\n"
                                    "    local due, count = wheel[slot], sizes[slot]\n"
                                    "    sizes[slot], resumes = 0, resumes + count\n"
                                    "    for i = 1, count do due[i]:step() end\n"
                                    "  end\n"
                                    "  return total, resumes\n"
                                    "end\n";

typedef struct peer {
    lua_State *lua;
    double resumes, all_resumes; /* in the latest run, and in every run */
} peer;

static void call(lua_State *lua, int results) {
    if (lua_pcall(lua, 1, results, 0) != 0) bk_bench_fail("%s", lua_tostring(lua, -1));
}

static double heap_bytes(lua_State *lua) {
    lua_gc(lua, LUA_GCCOLLECT, 0);
    return 1024.0 * lua_gc(lua, LUA_GCCOUNT, 0);
}

/* Returns the bytes that a track takes. */
static double open_peer(peer *p, const char *script) {
    p->lua = luaL_newstate();
    if (!p->lua) bk_bench_fail("out of memory");
    luaL_openlibs(p->lua);
    if (luaL_loadstring(p->lua, script) != 0) bk_bench_fail("%s", lua_tostring(p->lua, -1));
    double before = heap_bytes(p->lua);
    lua_pushinteger(p->lua, TRACKS);
    call(p->lua, 1);
    return (heap_bytes(p->lua) - before) / TRACKS;
}

static double run_peer(void *context, double *work) {
    peer *p = context;
    lua_pushvalue(p->lua, -1);
    lua_pushinteger(p->lua, FRAMES);
    double start = bk_bench_clock();
    call(p->lua, 2);
    double seconds = bk_bench_clock() - start;
    *work = lua_tonumber(p->lua, -2);
    p->resumes = lua_tonumber(p->lua, -1) - p->all_resumes;
    p->all_resumes += p->resumes;
    lua_pop(p->lua, 2);
    return seconds;
}

static double run_bosskit(void *context, double *work) {
    double start = bk_bench_clock();
    bk_step_arena(context, FRAMES);
    double seconds = bk_bench_clock() - start;
    *work = bk_arena_value(context, "total");
    return seconds;
}

static double run_wheel(void *context, double *work) {
    double start = bk_bench_clock();
    bk_turn_wheel(context, FRAMES);
    double seconds = bk_bench_clock() - start;
    *work = ((bk_wheel *)context)->total;
    return seconds;
}

int main(void) {
    bk_arena arena, native;
    bk_open_arena(&arena, bk_bench_compile("bench/tracks.boss", NULL));
    bk_open_arena(&native, bk_bench_compile("bench/tracks.boss", NULL));
    bk_run_natively(&native, tracks_image, sizeof tracks_image);
    bk_step_arena(&arena, 1);
    bk_step_arena(&native, 1);
    peer p = {0}, tables = {0};
    double peer_bytes = open_peer(&p, peer_script);
    open_peer(&tables, tables_script);
    bk_wheel *wheel = bk_bench_allocate(sizeof *wheel);
    bk_start_wheel(wheel);
    bk_side sides[] = {{.name = "bosskit", .run = run_bosskit, .context = &arena},
                       {.name = "native", .run = run_bosskit, .context = &native},
                       {.name = "C protothreads", .run = run_wheel, .context = wheel},
                       {.name = tables_name, .run = run_peer, .context = &tables},
                       {.name = peer_name, .run = run_peer, .context = &p}};
    bk_take_turns(sides, 5, 15);
    bk_row row = {"10,000 tracks", "resume", p.resumes, .within = 2};
    bk_print_row(&row, &sides[1], &sides[2]);
    row.within = 0;
    row.faster = 1;
    bk_print_row(&row, &sides[0], &sides[3]);
    row.faster = goal;
    bk_print_row(&row, &sides[0], &sides[4]);
    double bytes = (double)arena.def.memory_size / TRACKS;
    printf("%-44s %6.1f bytes each  goal   64 or less: %-7s %s %.0f bytes\n", row.work, bytes,
           bytes <= 64 ? "met" : "MISSED", peer_name, peer_bytes);
    lua_close(p.lua);
    lua_close(tables.lua);
    free(wheel);
    bk_close_arena(&native);
    bk_close_arena(&arena);
    return 0;
}
