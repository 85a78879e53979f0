/* arena.boss for SPIN: one indivisible step for each frame and command. */
#define FAR_END 15
#define GAP (player_x > boss_x -> player_x - boss_x : boss_x - player_x)

short boss_hp = HEALTH;
byte boss_x = FAR_END, clock, player_hp = 6, player_x, recovering;
bit over;

inline recover() {
  if :: recovering > 0 -> recovering-- :: else fi
}

inline end_fight() {
  over = 1; boss_hp = 0; boss_x = 0; clock = 0; player_hp = 0; player_x = 0; recovering = 0
}

inline prowl() {
  if
  :: boss_hp == 0 -> end_fight()
  :: else ->
    clock = (clock + 1) % 12;
    if
    :: clock % 3 == 0 && player_x > boss_x -> boss_x++
    :: clock % 3 == 0 && player_x < boss_x -> boss_x--
    :: else
    fi;
    if :: clock == 0 && player_x == boss_x -> player_hp-- :: else fi;
    if :: player_hp == 0 -> end_fight() :: else fi
  fi
}

active proctype fight() {
end:
  do
  :: d_step { !over -> recover(); prowl() }
  :: d_step { !over -> recover(); if :: player_x > 0 -> player_x-- :: else fi; prowl() }
  :: d_step { !over -> recover(); if :: player_x < FAR_END -> player_x++ :: else fi; prowl() }
  :: d_step {
       !over -> recover();
       if
       :: recovering == 0 ->
         recovering = 5;
         if :: GAP <= 2 -> boss_hp-- :: else fi
       :: else
       fi;
       prowl()
     }
  od
}
