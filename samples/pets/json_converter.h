// A user converter: scripts see a Json::Value as plain Lua data. The ini names this header.
#pragma once

#include <genbindings/convert.h>
#include <json/value.h>

template <>
struct genbindings::Converter<Json::Value> {
    static Json::Value get(Call& call, int index);
    static void push(Call& call, const Json::Value& value);
};
