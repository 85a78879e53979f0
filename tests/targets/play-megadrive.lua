-- Plays the game in MAME through the pad alone: it loses a fight, starts again and wins one.
local machine = manager.machine
local memory = machine.devices[":maincpu"].spaces["program"]

local buttons = {}
for _, port in pairs(machine.ioport.ports) do
  for name, field in pairs(port.fields) do buttons[name] = buttons[name] or field end
end

local function hold(button, down) buttons["P1 " .. button]:set_value(down and 1 or 0) end
local function address(name) return tonumber(os.getenv(name), 16) end
local function counter(name) return memory:read_u32(address(name)) end

local frames = 0
local function wait(count)
  for _ = 1, count do
    coroutine.yield()
    frames = frames + 1
  end
end

-- `steer` is given the number of each step.
local function fight(ending, steer)
  hold("Start", true)
  wait(5)
  hold("Start", false)
  local first_step, pressed = counter("steps_played"), frames
  while counter("steps_played") == first_step do
    assert(frames - pressed < 600, "the fight does not start")
    wait(1)
  end
  local first_frame, steps = frames, 1
  local ended = counter("fights_won") + counter("fights_lost")
  while counter("fights_won") + counter("fights_lost") == ended do
    assert(frames - first_frame < 10000, "the fight does not end")
    steer(steps)
    wait(1)
    steps = counter("steps_played") - first_step
  end
  assert(counter("fights_" .. ending) == 1, "the fight was not " .. ending)
  local late = frames - first_frame + 1 - steps
  assert(late <= 0, late .. " frames were late")
  print(("ok: the Mega Drive game is %s after %d steps, none late; it starts in %d frames")
    :format(ending, steps, first_frame - pressed))
  wait(10)
  machine.video:snapshot()
end

-- What a player sees: the middle of each sprite, from the game's copy of the sprite table.
local function look()
  local mouse, hazards = nil, {}
  local at = address("sprites")
  repeat
    local size, link = memory:read_u8(at + 2) % 4 + 1, memory:read_u8(at + 3)
    local is_cheese = memory:read_u16(at + 4) >> 13 == 1
    local x = memory:read_u16(at + 6) - 128 + size * 4
    local y = memory:read_u16(at) - 128 + size * 4
    if size == 3 then mouse = { x = x, y = y } end
    if size == 1 and is_cheese then table.insert(hazards, { x = x, y = y, dx = 0, dy = 1.5 }) end
    if size == 2 then -- these fly straight out from the boss
      local far = math.max(1, math.sqrt((x - 160) ^ 2 + (y - 64) ^ 2))
      table.insert(hazards, { x = x, y = y, dx = 2 * (x - 160) / far, dy = 2 * (y - 64) / far })
    end
    at = at + 8
  until link == 0 or at == address("sprites") + 640
  return mouse, hazards
end

local function cost_of(way, mouse, hazards)
  local cost = math.abs(mouse.x + way * 4 - 176)
  for _, hazard in ipairs(hazards) do
    for ahead = 2, 24, 2 do
      local x = hazard.x + hazard.dx * ahead - mouse.x - way * 2 * math.min(ahead, 14)
      local y = hazard.y + hazard.dy * ahead - mouse.y
      if x * x + y * y < 15 * 15 then cost = cost + 1000 / ahead end
    end
  end
  return cost
end

local function dodge_and_shoot(step)
  if step % 100 == 74 then machine.video:snapshot() end
  hold("B", true)
  local mouse, hazards = look()
  if not mouse then return end
  local best = 0
  for _, way in ipairs({ -1, 1 }) do
    if cost_of(way, mouse, hazards) < cost_of(best, mouse, hazards) then best = way end
  end
  hold("Left", best < 0)
  hold("Right", best > 0)
end

-- The stack is the top of RAM. Its depth is how much of a mark has been written over.
local STACK_LIMIT, STACK_MARK, MOST_STACK = 0xFFC000, 0x5AC3A53C, 4096
local function mark_stack()
  for at = STACK_LIMIT, 0xFFFE00, 4 do memory:write_u32(at, STACK_MARK) end
end

local function report_stack()
  local at = STACK_LIMIT
  while memory:read_u32(at) == STACK_MARK do at = at + 4 end
  local used = 0x1000000 - at
  assert(used <= MOST_STACK, "the stack reached " .. used .. " bytes")
  print("ok: the game's stack reached " .. used .. " bytes")
end

local play = coroutine.wrap(function()
  wait(60)
  mark_stack()
  machine.video:snapshot()
  fight("lost", function() end)
  fight("won", dodge_and_shoot)
  report_stack()
  machine:exit()
  while true do wait(1) end
end)

emu.register_frame_done(function()
  local fine, problem = pcall(play)
  if not fine then
    print("failed: " .. problem)
    os.exit(1)
  end
end)
