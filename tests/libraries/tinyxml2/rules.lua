local xml = require("api")

local doc = xml.XMLDocument()
doc:Parse("<party><hero hp='30' name='Ada'/></party>")
local hero = doc:RootElement():FirstChildElement()

local status, hp = hero:QueryIntAttribute("hp")
assert(status == xml.XML_SUCCESS and hp == 30)
assert(select(2, hero:QueryStringAttribute("name")) == "Ada")
assert(xml.XMLUtil.ToStr(42, 16) == "42")

doc:RootElement():DeleteChild(hero)
assert(not pcall(hero.Name, hero))
