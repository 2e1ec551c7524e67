// workload.h for SWIG, with typemaps that give scripts the same tables and functions as the other binders do.
%module workload
%{
#include <stdexcept>

#include "workload.h"
%}
%include <std_string.i>

%typemap(in, checkfn="lua_istable") const std::vector<double>& (std::vector<double> values) {
    values.resize(lua_rawlen(L, $input));
    for (size_t i = 0; i < values.size(); ++i) {
        lua_rawgeti(L, $input, i + 1);
        int isNumber = 0;
        values[i] = lua_tonumberx(L, -1, &isNumber);
        if (!isNumber) SWIG_fail_arg("$symname", $argnum, "a list of numbers");
        lua_pop(L, 1);
    }
    $1 = &values;
}

%typemap(out) std::vector<int> {
    const std::vector<int>& values = $1;
    lua_createtable(L, values.size(), 0);
    for (size_t i = 0; i < values.size(); ++i) {
        lua_pushinteger(L, values[i]);
        lua_rawseti(L, -2, i + 1);
    }
    ++SWIG_arg;
}

%typemap(in, checkfn="lua_isfunction") std::function<int(int)> {
    lua_pushvalue(L, $input);
    const int ref = luaL_ref(L, LUA_REGISTRYINDEX);
    $1 = [L, ref](int tick) {
        lua_rawgeti(L, LUA_REGISTRYINDEX, ref);
        lua_pushinteger(L, tick);
        if (lua_pcall(L, 1, 1, 0) != LUA_OK) throw std::runtime_error("the callback failed");
        int isInteger = 0;
        const int result = lua_tointegerx(L, -1, &isInteger);
        lua_pop(L, 1);
        if (!isInteger) throw std::runtime_error("the callback must return an integer");
        return result;
    };
}

%include "workload.h"
