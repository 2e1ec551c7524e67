-- The config. The host supplies what it leaves out, and names the key of a wrong value.
return {
  seconds = 3,
  frame = { rate = 4 },
  entities = {
    { script = "guard.lua", name = "Ada", position = { x = 0, y = 1 }, fields = { speed = 2, post = 3 } },
    { script = "guard.lua", name = "Brom", fields = { speed = 1, post = 10 } },
  },
}
