/* Scripts that more than one benchmark runs, as printf formats. */
#ifndef BK_BENCH_WORKLOADS_H
#define BK_BENCH_WORKLOADS_H

/* Takes the capacity, how many to fire, and more arguments for `fire`. */
#define BK_BULLETS_SCRIPT                                                                          \
    "settings { budget: 100_000_000 }\n"                                                           \
    "input player: vec2\n"                                                                         \
    "var touched = 0\n"                                                                            \
    "bullet Pellet { capacity: %d, radius: 3 }\n"                                                  \
    "act main {\n"                                                                                 \
    "  for i in 0..<%d {\n"                                                                        \
    "    fire Pellet(at: vec2(random(0.0, 480.0), random(0.0, 640.0)),\n"                          \
    "                angle: random(0deg, 360deg), speed: random(0.25, 1.5)%s)\n"                   \
    "  }\n"                                                                                        \
    "  loop {\n"                                                                                   \
    "    wait 1\n"                                                                                 \
    "    touched += hits(player, 2)\n"                                                             \
    "  }\n"                                                                                        \
    "}\n"

/* Takes the number of tracks, twice. */
#define BK_TRACKS_SCRIPT                                                                           \
    "var total = 0\n"                                                                              \
    "actor Worker {\n"                                                                             \
    "  capacity: %d\n"                                                                             \
    "  var x = 0\n"                                                                                \
    "  act main {\n"                                                                               \
    "    loop {\n"                                                                                 \
    "      x = (x * 75 + 74) %% 65537\n"                                                           \
    "      let frames = x %% 8 + 1\n"                                                              \
    "      total += frames\n"                                                                      \
    "      wait frames\n"                                                                          \
    "    }\n"                                                                                      \
    "  }\n"                                                                                        \
    "}\n"                                                                                          \
    "act main { for i in 1..%d { spawn Worker(x: i) } }\n"

#endif
