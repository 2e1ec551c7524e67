local xml = require("api")

require("misuse").sweep({
  module = xml,
  trustsItsCaller = true,
  objects = function()
    local doc = xml.XMLDocument()
    doc:Parse("<a a='1'>text</a>")
    local root = doc:RootElement()
    return { root, doc, root:FirstAttribute(), root:FirstChild(), xml.XMLPrinter(), xml.XMLHandle(doc) }
  end,
})
