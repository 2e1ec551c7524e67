local node = gm.Node:find("hero")
gm.attach(node, gm.texture(), gm.Color.Red)
require("physics").attach(gm.Sprite("a.png"), nil)
print(gm.Body().mass, gm.Point:new(1, 2).x, gm.Node.State.Idle, gm.Node.Link(1).length, gm.gravity)
gm.audio.thud()
gm.audio.mixer.play("bell")
gm.Vec2(1, "2") -- expect: param-type-mismatch
gm.attach(gm.Body(), nil) -- expect: param-type-mismatch
gm.Node.fnid("hero") -- expect: undefined-field
gm.old() -- expect: deprecated
print(gm.Bdoy) -- expect: undefined-field
print(require("game").Body) -- expect: undefined-field

seed = roll(6) + dice() + Face.One + require("dice").roll(6)
Cup(2):shake()
roll("six") -- expect: param-type-mismatch
Cup("two") -- expect: param-type-mismatch
rol(6) -- expect: undefined-global
