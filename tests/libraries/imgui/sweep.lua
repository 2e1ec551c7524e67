local ui, gb = require("api"), require("genbindings")

ui.CreateContext()
local io = ui.GetIO()
io.IniFilename, io.DisplaySize = nil, ui.ImVec2(800, 600)
io.Fonts:Build()
ui.NewFrame()

require("misuse").sweep({
  module = ui,
  trustsItsCaller = true,
  needsCallsInOrder = true,
  -- Copying an empty ImVector, as a channel holds, gives memcpy a null pointer.
  needsMore = function(name) return name:find("Context$") or name:find("^ImVector_ImDrawChannel") end,
  objects = function()
    return { ui.ImVec2(1, 2), ui.ImVec4(0, 0, 0, 1), ui.ImGuiStyle(), ui.ImGuiTextBuffer(), ui.ImGuiTextFilter() }
  end,
})
ui.DestroyContext()
