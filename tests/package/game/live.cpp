// The public headers as C++, and the tools library.
#include "golem.h"

#include <bosskit/stage.h>
#include <bosskit/tools.h>

#include <cstdio>

int main() {
    bk_def def = {};
    def.looks = true;
    bk_live_error error;
    bk_live *live = bk_live_open("golem.boss", &def, &error);
    if (!live) return std::fputs(error.text, stderr), 1;
    while (golem_post_golem_hit(bk_live_fight(live), BK_NO_ACTOR, {25}) == BK_OK)
        bk_live_step(live);

    bk_stage *stage = bk_create_stage();
    bool drawn = bk_stage_draw(stage, bk_live_fight(live), 0) != nullptr;
    bool written = bk_live_write_replay(live, "live.replay", &error);
    bk_destroy_stage(stage);
    bk_live_close(live);
    return drawn && written ? 0 : 1;
}
