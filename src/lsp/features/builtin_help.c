/* What the editor says of the names that no script declares. See docs/reference/language.md. */
#include "lsp/features/describe.h"

#include <string.h>

#define SHOT_VALUE (BK_IN_BULLET | BK_IN_FIRE | BK_OF_BULLET_KIND)

const bk_builtin_help bk_builtin_helps[] = {
    {"min(a, b)", BK_IN_CALL, "The lesser of two ints, nums or angles."},
    {"max(a, b)", BK_IN_CALL, "The greater of two ints, nums or angles."},
    {"clamp(x, low, high)", BK_IN_CALL, "x, held between low and high."},
    {"abs(x)", BK_IN_CALL, "x without its sign."},
    {"sign(x)", BK_IN_CALL, "-1, 0 or 1."},
    {"int(x) -> int", BK_IN_CALL, "A num, truncated; or a bool or an enum's case as a number."},
    {"num(i) -> num", BK_IN_CALL, "An int as a num."},
    {"bits(x) -> int", BK_IN_CALL, "The raw 32 bits of a value."},
    {"num_from_bits(i) -> num", BK_IN_CALL, "The num that has these 32 bits."},
    {"angle_from_bits(i) -> angle", BK_IN_CALL, "The angle that has these 32 bits."},
    {"lerp(a, b, t)", BK_IN_CALL, "a when t is 0, and b when it is 1: nums, angles or vectors."},
    {"vec2(x, y) -> vec2", BK_IN_CALL, "A vector of two nums."},
    {"vec3(x, y, z) -> vec3", BK_IN_CALL, "A vector of three nums. It also takes a vec2 and z."},
    {"length(v) -> num", BK_IN_CALL, "A vector's length."},
    {"normalize(v)", BK_IN_CALL, "The vector of length 1 that points the same way."},
    {"distance(a, b) -> num", BK_IN_CALL, "How far apart two points are."},
    {"dot(a, b) -> num", BK_IN_CALL, "The dot product of two vectors."},
    {"within(a, b, d) -> bool", BK_IN_CALL, "Whether two points are less than d apart, exactly."},
    {"aim(target) -> angle", BK_IN_CALL, "The direction from pos to a point."},
    {"len(array) -> int", BK_IN_CALL, "How many elements it has."},
    {"now() -> int", BK_IN_CALL, "The number of this frame."},
    {"field() -> vec2", BK_IN_CALL, "The far corner of the area where bullets live."},
    {"file(path) -> text", BK_IN_CALL, "A path from this file, as seen from the main script."},
    {"mesh(path) -> mesh", BK_IN_CALL, "An OBJ model, for collision."},
    {"count(kind) -> int", BK_IN_CALL, "How many actors or bullets of a kind there are."},
    {"pause(frames, actor)", BK_IN_CALL, "Stops an actor's clock; this one's if none is given."},
    {"running(track) -> bool", BK_IN_CALL, "Whether a named track runs anything."},
    {"random(low, high)", BK_IN_CALL | BK_IN_STREAM,
     "An int with both ends included, or a num or angle without the upper end. With no arguments, "
     "a num from 0 up to 1."},
    {"chance(fraction) -> bool", BK_IN_CALL | BK_IN_STREAM,
     "True that often: 0.25 is one in four."},

    {"emitted(event) -> int", BK_IN_TEST, "How often the rules have emitted that event."},
    {"entered(act) -> int", BK_IN_TEST, "How often an actor has begun an act of that name."},
    {"ended(ending) -> bool", BK_IN_TEST,
     "Whether the fight has finished: so, or with no argument at all."},
    {"force(value)", BK_IN_TEST | BK_IN_STREAM, "In a test, makes a later draw give this value."},

    {"pos: vec2", BK_IN_ACTOR | BK_IN_BULLET | BK_OF_ACTOR_KIND, "Where it is."},
    {"angle: angle", BK_IN_BULLET | BK_IN_FIRE, "Its direction: 0deg is along +x, 90deg along +y."},
    {"speed: num", BK_IN_BULLET | BK_IN_FIRE, "How far it moves in a frame."},
    {"drift: vec2", SHOT_VALUE, "Added to its velocity."},
    {"age: int", BK_IN_BULLET, "Frames since it was fired; negative during a delay."},
    {"velocity: vec2", BK_IN_BULLET, "How far its own motion takes it in a frame."},
    {"radius: num", SHOT_VALUE, "Its size; 4 by default."},
    {"length: num", SHOT_VALUE, "Above 0, a capsule is a laser of this length."},
    {"warn: int", SHOT_VALUE, "The age until which it is harmless."},
    {"life: int", SHOT_VALUE, "Above 0, the age at which it is removed."},
    {"color: int", SHOT_VALUE, "Its colour, for the default look and for the host."},
    {"drag: num", SHOT_VALUE, "The share of the gap to its cruise speed that goes each frame."},
    {"cruise: num", SHOT_VALUE, "The speed that drag brings it to; 0 by default."},
    {"orbit: angle", SHOT_VALUE, "How far it circles its hub each frame."},
    {"reach: num", SHOT_VALUE, "How far it is from its hub, the place that it was fired from."},
    {"homing: angle", SHOT_VALUE, "The most that it turns toward its target in a frame."},
    {"bounce: Edges", SHOT_VALUE, "The edges of the field that it bounces off."},
    {"wrap: Edges", SHOT_VALUE, "The edges that it leaves by to come back opposite."},
    {"bounces: int", SHOT_VALUE, "How many more times it may bounce or wrap."},
    {"points", SHOT_VALUE, "How many points a curved laser has; in a curve's code, those points."},
    {"drift_to(drift: vec2, frames: int)", BK_IN_BULLET, "Changes its drift, over time."},
    {"radius_to(radius: num, frames: int)", BK_IN_BULLET, "Changes its radius, over time."},
    {"length_to(length: num, frames: int)", BK_IN_BULLET, "Changes its length, over time."},
    {"point_at(share: num) -> vec2", BK_IN_BULLET, "A point of it, from 0 at its head to 1."},
    {"home_on(target)", BK_IN_BULLET, "Gives it another target."},
    {"detach()", BK_IN_BULLET, "Frees it from its parent."},
    {"turn_to(angle: angle, frames: int)", BK_IN_BULLET, "Turns it the short way, over time."},
    {"spin(rate: angle, frames: int)", BK_IN_BULLET, "Turns it by so much a frame."},
    {"speed_to(speed: num, frames: int)", BK_IN_BULLET, "Changes its speed, over time."},
    {"accelerate(rate: num, frames: int)", BK_IN_BULLET, "Adds so much to its speed each frame."},
    {"drift_x_to(x: num, frames: int)", BK_IN_BULLET, "Changes its drift along x, over time."},
    {"drift_y_to(y: num, frames: int)", BK_IN_BULLET, "Changes its drift along y, over time."},
    {"vanish()", BK_IN_BULLET, "Makes it harmless, and removes it at the end of the frame."},

    {"at: vec2", BK_IN_FIRE, "Where it starts; by default the firer's pos."},
    {"spin: angle", BK_IN_FIRE, "How far it turns each frame."},
    {"accel: num", BK_IN_FIRE, "What is added to its speed each frame."},
    {"over: int", BK_IN_FIRE, "Frames that spin, accel, gravity and homing last; else for ever."},
    {"parent", BK_IN_FIRE, "An actor or bullet that carries it along."},
    {"target", BK_IN_FIRE | BK_OF_BULLET_KIND, "The actor, bullet, variable or point to home on."},
    {"gravity: vec2", BK_IN_FIRE | BK_OF_BULLET_KIND, "What is added to its drift each frame."},
    {"delay: int", BK_IN_FIRE | BK_OF_BULLET_KIND, "Frames for which it is still and harmless."},
    {"act: act", BK_IN_FIRE, "One of the kind's acts, to run in place of its main."},

    {"priority: int", BK_OF_ACTOR_KIND, "Its place in the frame: the lowest goes first."},
    {"capacity: int", BK_OF_ACTOR_KIND | BK_OF_BULLET_KIND, "How many can live at once."},
    {"shape: BulletShape", BK_OF_BULLET_KIND, "capsule, box, ellipse, trail or curve."},
    {"swept: bool", BK_OF_BULLET_KIND, "If true, it also touches what it passed in its last move."},
    {"tracked: bool", BK_OF_BULLET_KIND, "If true, the host gets ids and previous positions."},
    {"outlives_parent: bool", BK_OF_BULLET_KIND, "If true, it flies on when its parent goes."},
    {"bounded: bool", BK_OF_BULLET_KIND, "If false, it stays when it leaves the field."},

    {"field: vec2", BK_IN_SETTINGS, "The far corner of the area where bullets live."},
    {"margin: num", BK_IN_SETTINGS, "How far outside the field a bullet may go."},
    {"rate: int", BK_IN_SETTINGS, "Frames a second."},
    {"budget: int", BK_IN_SETTINGS, "Loop passes and calls in a frame, past which it is a fault."},
    {"events: int", BK_IN_SETTINGS, "Words of events that a frame may emit."},

    {"int", BK_IN_TYPE, "A whole number of 32 bits."},
    {"num", BK_IN_TYPE, "A number with a fraction, from -32768 up to 32768."},
    {"angle", BK_IN_TYPE, "A fraction of a turn, such as 45deg."},
    {"bool", BK_IN_TYPE, "true or false."},
    {"text", BK_IN_TYPE, "A constant string."},
    {"vec2", BK_IN_TYPE, "Two nums: x and y."},
    {"vec3", BK_IN_TYPE, "Three nums: x, y and z."},
    {"timer", BK_IN_TYPE, "Frames that count down by themselves, and stop at 0."},
    {"mesh", BK_IN_TYPE, "A model, for collision."},
    {0}};

size_t bk_builtin_name_length(const bk_builtin_help *help) {
    return strcspn(help->heading, "(:");
}

const bk_builtin_help *bk_find_builtin_help(const char *name, size_t length, unsigned places) {
    for (const bk_builtin_help *help = bk_builtin_helps; help->heading; help++)
        if (help->places & places && bk_builtin_name_length(help) == length &&
            !strncmp(help->heading, name, length))
            return help;
    return NULL;
}
