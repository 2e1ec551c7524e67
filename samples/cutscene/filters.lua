-- Coroutines that turn key presses into game events. Each reads as a plain loop, and keeps its state in locals.
local filters = {}

--- One to one: an arrow key is a step.
---@param keyboard scene.Keyboard
---@param emit fun(event: string)
function filters.steps(keyboard, emit)
  while true do
    local key = keyboard:nextKey()
    if key == "left" or key == "right" then
      emit("step " .. key)
    end
  end
end

--- Many to one: down, down and then A is a spell.
---@param keyboard scene.Keyboard
---@param emit fun(event: string)
function filters.combo(keyboard, emit)
  local downs = 0
  while true do
    local key = keyboard:nextKey()
    if key == "a" and downs >= 2 then
      emit("fireball")
    end
    downs = key == "down" and downs + 1 or 0
  end
end

--- One to many: B fires three arrows, a tenth of a second apart.
---@param keyboard scene.Keyboard
---@param emit fun(event: string)
---@param stage scene.Stage
function filters.volley(keyboard, emit, stage)
  while true do
    if keyboard:nextKey() == "b" then
      for arrow = 1, 3 do
        emit("arrow " .. arrow)
        stage:wait(0.1)
      end
    end
  end
end

return filters
