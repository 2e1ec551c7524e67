local pugi = require("api")

require("misuse").sweep({
  module = pugi,
  trustsItsCaller = true,
  objects = function()
    local doc = pugi.xml_document()
    doc:load_string("<a a='1'>text</a>")
    local node = doc:first_child()
    return { node, doc, node:first_attribute(), node:text(), pugi.xpath_query("/a"), pugi.xpath_variable_set() }
  end,
})
