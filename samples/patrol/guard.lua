-- Edit this while the sample waits. The subclass has a name, so guards that are on their way get the new methods.
local Guard = require("genbindings").extend(patrol.Entity, "Guard")

function Guard:ctor()
  self.heading = 1
end

function Guard:update(dt)
  self.position.x = self.position.x + self.heading * self.speed * dt
  if self.position.x >= self.post or self.position.x <= 0 then
    self.heading = -self.heading
  end
end

function Guard:status()
  return self.heading > 0 and "walks east" or "walks west"
end

return Guard
