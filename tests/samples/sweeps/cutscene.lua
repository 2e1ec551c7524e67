require("misuse").sweep({
  module = scene,
  objects = function()
    local stage, keyboard = scene.Stage(), scene.Keyboard()
    local actor = stage:spawn("Hero", 0)
    coroutine.wrap(actor.walkTo)(actor, 1)
    coroutine.wrap(keyboard.nextKey)(keyboard)
    return { stage, actor, keyboard }
  end,
})
