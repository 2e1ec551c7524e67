-- What every script here uses: checks, and a class() that relies on what the engine's does.

function equal(actual, expected)
    if actual ~= expected then error(("expected %s, got %s"):format(tostring(expected), tostring(actual)), 2) end
end

function raises(text, body, ...)
    local ok, message = pcall(body, ...)
    if ok or not message:find(text, 1, true) then
        error(("expected an error with '%s', got %s"):format(text, tostring(message)), 2)
    end
end

function collect()
    for _ = 1, 3 do collectgarbage() end
end

director = cc.Director:getInstance()
scene = director:getRunningScene()

function class(name, base)
    local methods = { className = name }
    methods.__index = methods
    local make = base
    if type(base) == "table" then
        assert(base[".isclass"], "not a native class")
        make = function() return base:create() end
    end
    function methods.new(...)
        local object = make(...)
        tolua.setpeer(object, setmetatable(tolua.getpeer(object) or {}, methods))
        object:ctor(...)
        return object
    end
    return methods
end
