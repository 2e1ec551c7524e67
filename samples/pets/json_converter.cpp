#include "json_converter.h"

using genbindings::Call;
using genbindings::Nested;
using JsonConverter = genbindings::Converter<Json::Value>;

namespace {

// Reading holds C++ objects, so it uses only those Lua calls that cannot raise.

Json::Value readElements(Call& call, int table, std::size_t length) {
    Nested nested(call, table);
    Json::Value array(Json::arrayValue);
    for (std::size_t position = 1; position <= length; ++position) {
        nested.atElement(position);
        genbindings::lua::rawGetIndex(call.L, table, static_cast<lua_Integer>(position));
        array.append(JsonConverter::get(call, lua_gettop(call.L)));
        lua_pop(call.L, 1);
    }
    return array;
}

Json::Value readMembers(Call& call, int table) {
    Nested nested(call, table);
    Json::Value object(Json::objectValue);
    lua_pushnil(call.L);
    while (lua_next(call.L, table) != 0) {
        const int value = lua_gettop(call.L);
        const int key = value - 1;
        nested.atKey(key);
        if (lua_type(call.L, key) != LUA_TSTRING) call.mismatch(key, "a string as the key");
        object[genbindings::Converter<std::string>::get(call, key)] = JsonConverter::get(call, value);
        lua_pop(call.L, 1);
    }
    return object;
}

// Pushing may raise at any allocation, so it holds nothing that has a destructor.

void pushElements(Call& call, const Json::Value& array) {
    lua_createtable(call.L, static_cast<int>(array.size()), 0);
    lua_Integer position = 0;
    for (const Json::Value& element : array) {
        JsonConverter::push(call, element);
        genbindings::lua::rawSetIndex(call.L, -2, ++position);
    }
}

void pushMembers(Call& call, const Json::Value& object) {
    lua_createtable(call.L, 0, static_cast<int>(object.size()));
    for (auto member = object.begin(); member != object.end(); ++member) {
        const char* end = nullptr;
        const char* name = member.memberName(&end);
        lua_pushlstring(call.L, name, static_cast<std::size_t>(end - name));
        JsonConverter::push(call, *member);
        lua_rawset(call.L, -3);
    }
}

}  // namespace

Json::Value JsonConverter::get(Call& call, int index) {
    std::int64_t integer = 0;
    switch (lua_type(call.L, index)) {
        case LUA_TNONE:
        case LUA_TNIL:
            return {};
        case LUA_TBOOLEAN:
            return call.boolean(index);
        case LUA_TNUMBER:
            if (lua::readInteger(call.L, index, integer)) return Json::Int64{integer};
            return call.number(index);
        case LUA_TSTRING:
            return Converter<std::string>::get(call, index);
        case LUA_TTABLE: {
            const std::size_t length = lua::rawLength(call.L, index);
            return length > 0 ? readElements(call, index, length) : readMembers(call, index);
        }
        default:
            call.mismatch(index, "JSON data");
    }
}

void JsonConverter::push(Call& call, const Json::Value& value) {
    call.reserveStack(3);
    const char* begin = nullptr;
    const char* end = nullptr;
    if (value.isNull()) {
        lua_pushnil(call.L);
    } else if (value.isArray()) {
        pushElements(call, value);
    } else if (value.isObject()) {
        pushMembers(call, value);
    } else if (value.isBool()) {
        lua_pushboolean(call.L, static_cast<int>(value.asBool()));
    } else if (value.isString()) {
        value.getString(&begin, &end);
        lua_pushlstring(call.L, begin, static_cast<std::size_t>(end - begin));
    } else if (value.type() != Json::realValue && value.isInt64()) {
        call.pushInt64(value.asInt64());
    } else {
        lua_pushnumber(call.L, value.asDouble());
    }
}
