// The engine's value types as plain tables. All are templates, so a type that a module never uses may stay incomplete.
#pragma once

#include <cstring>
#include <string>

#include "genbindings/containers.h"

namespace genbindings::cocos {

/// `Shape::visit(value, field)` calls `field(name, member)`, with a third argument where an absent key is not 0.
template <class T, class Shape>
struct TableConverter {
    static T get(Call& call, int index) {
        if (lua_type(call.L, index) != LUA_TTABLE) call.mismatch(index, "table");
        T value{};
        Shape::visit(value, [](const char*, auto& member, auto... absent) {
            member = std::decay_t<decltype(member)>(absent...);
        });
        forEachKey(call, index, [&](const char* key, int item) {
            Shape::visit(value, [&](const char* name, auto& member, auto...) {
                if (std::strcmp(name, key) == 0) member = Converter<std::decay_t<decltype(member)>>::get(call, item);
            });
        });
        return value;
    }

    /// Of two overloads, the one whose fields the table has wins: Vec2 or Vec3, Size or Rect.
    static int match(Call& call, int index) {
        constexpr int kCostOfMissingKey = 1;
        constexpr int kCostOfExtraKey = 8;
        if (lua_type(call.L, index) != LUA_TTABLE) return kNoMatch;
        const T blank{};
        int missing = 0;
        int extra = lua::rawLength(call.L, index) != 0 ? 1 : 0;
        Shape::visit(blank, [&](auto&&...) { ++missing; });
        forEachKey(call, index, [&](const char* key, int) {
            bool known = false;
            Shape::visit(blank, [&](const char* name, auto&&...) { known = known || std::strcmp(name, key) == 0; });
            known ? --missing : ++extra;
        });
        return kCostOfMissingKey * missing + kCostOfExtraKey * (extra < 8 ? extra : 8) + 3;
    }

    static void push(Call& call, const T& value) {
        int count = 0;
        Shape::visit(value, [&](auto&&...) { ++count; });
        detail::newTable(call, 0, static_cast<std::size_t>(count));
        Shape::visit(value, [&](const char* name, const auto& member, auto...) {
            Converter<std::decay_t<decltype(member)>>::push(call, member);
            lua_setfield(call.L, -2, name);
        });
    }

private:
    /// Walks the table rather than looking names up, which would allocate, and so might raise.
    template <class Visit>
    static void forEachKey(Call& call, int index, Visit visit) {
        Nested nested(call, index);
        const int top = lua_gettop(call.L);
        nested.atKey(top + 1);
        for (lua_pushnil(call.L); lua_next(call.L, index) != 0; lua_settop(call.L, top + 1)) {
            if (lua_type(call.L, top + 1) == LUA_TSTRING) visit(lua_tostring(call.L, top + 1), top + 2);
        }
    }
};

/// Only the engine makes these. Of its array of points, the first `count` are set.
template <class T>
struct ContactConverter {
    static void push(Call& call, const T& contact) {
        using Point = decltype(T::normal);
        detail::newTable(call, 0, 3);
        detail::newTable(call, T::POINT_MAX, 0);
        for (int i = 0; i < contact.count && i < T::POINT_MAX; ++i) {
            Converter<Point>::push(call, contact.points[i]);
            lua_rawseti(call.L, -2, i + 1);
        }
        lua_setfield(call.L, -2, "points");
        Converter<Point>::push(call, contact.normal);
        lua_setfield(call.L, -2, "normal");
        lua_pushinteger(call.L, T::POINT_MAX);
        lua_setfield(call.L, -2, "POINT_MAX");
    }
};

struct Point2 {
    template <class T, class Field>
    static void visit(T& point, Field field) {
        field("x", point.x);
        field("y", point.y);
    }
};

struct Point3 {
    template <class T, class Field>
    static void visit(T& point, Field field) {
        Point2::visit(point, field);
        field("z", point.z);
    }
};

struct Point4 {
    template <class T, class Field>
    static void visit(T& point, Field field) {
        Point3::visit(point, field);
        field("w", point.w);
    }
};

struct Extent {
    template <class T, class Field>
    static void visit(T& size, Field field) {
        field("width", size.width);
        field("height", size.height);
    }
};

struct Area {
    template <class T, class Field>
    static void visit(T& rect, Field field) {
        Point2::visit(rect.origin, field);
        Extent::visit(rect.size, field);
    }
};

struct Rgb {
    template <class T, class Field>
    static void visit(T& colour, Field field) {
        field("r", colour.r);
        field("g", colour.g);
        field("b", colour.b);
    }
};

template <int AbsentAlpha>
struct Rgba {
    template <class T, class Field>
    static void visit(T& colour, Field field) {
        Rgb::visit(colour, field);
        field("a", colour.a, AbsentAlpha);
    }
};

struct Blending {
    template <class T, class Field>
    static void visit(T& blend, Field field) {
        field("src", blend.src);
        field("dst", blend.dst);
    }
};

struct Affine {
    template <class T, class Field>
    static void visit(T& transform, Field field) {
        field("a", transform.a);
        field("b", transform.b);
        field("c", transform.c);
        field("d", transform.d);
        field("tx", transform.tx);
        field("ty", transform.ty);
    }
};

struct Font {
    template <class T, class Field>
    static void visit(T& font, Field field) {
        using Colour = std::decay_t<decltype(font._fontFillColor)>;
        field("fontName", font._fontName, "Arial");
        field("fontSize", font._fontSize, 32);
        field("fontAlignmentH", font._alignment);
        field("fontAlignmentV", font._vertAlignment);
        field("fontFillColor", font._fontFillColor, Colour(255, 255, 255));
        field("fontDimensions", font._dimensions);
        field("shadowEnabled", font._shadow._shadowEnabled);
        field("shadowOffset", font._shadow._shadowOffset, 5.0F, 5.0F);
        field("shadowBlur", font._shadow._shadowBlur, 1);
        field("shadowOpacity", font._shadow._shadowOpacity, 1);
        field("strokeEnabled", font._stroke._strokeEnabled);
        field("strokeColor", font._stroke._strokeColor, Colour(0, 0, 255));
        field("strokeSize", font._stroke._strokeSize, 1);
    }
};

/// A list of 16 numbers.
template <class T>
struct MatrixConverter {
    using Cells = FixedArray<float, 16>;

    static T get(Call& call, int index) {
        Cells cells = Converter<Cells>::get(call, index);
        T matrix;
        assignArray(matrix.m, cells.items);
        return matrix;
    }
    static int match(Call& call, int index) { return Converter<Cells>::match(call, index); }
    static void push(Call& call, const T& matrix) { Converter<float[16]>::push(call, matrix.m); }
};

/// Any nil, boolean, number, string or table of those. A table with an element 1 is a list, and any other a map.
template <class T>
struct ValueConverter {
    static T get(Call& call, int index) {
        std::int64_t whole = 0;
        switch (lua_type(call.L, index)) {
            case LUA_TNONE:
            case LUA_TNIL:
                return T();
            case LUA_TBOOLEAN:
                return T(call.boolean(index));
            case LUA_TNUMBER:
                if (lua::readInteger(call.L, index, whole) && whole == static_cast<int>(whole)) {
                    return T(static_cast<int>(whole));
                }
                return T(call.number(index));
            case LUA_TSTRING:
                return T(Converter<std::string>::get(call, index));
            case LUA_TTABLE:
                return fromTable(call, index);
            default:
                call.mismatch(index, "nil, boolean, number, string or table");
        }
    }

    static int match(Call& call, int index) {
        const int type = lua_type(call.L, index);
        const bool plain = type <= LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TTABLE;
        return plain ? detail::kCostOfCoercion / 2 : kNoMatch;
    }

    static void push(Call& call, const T& value) {
        using Type = typename T::Type;
        const Type type = value.getType();
        if (value.isNull()) return lua_pushnil(call.L);
        if (type == Type::BOOLEAN) return Converter<bool>::push(call, value.asBool());
        if (type == Type::STRING) return pushText(call, value);
        if (type == Type::VECTOR) return pushList(call, value.asValueVector());
        if (type == Type::MAP) return pushMap<std::string>(call, value.asValueMap());
        if (type == Type::INT_KEY_MAP) return pushMap<int>(call, value.asIntKeyMap());
        if (type == Type::FLOAT || type == Type::DOUBLE) return Converter<double>::push(call, value.asDouble());
        const double whole = value.asDouble();
        whole > -0x1p53 && whole < 0x1p53 ? lua::pushInteger(call.L, static_cast<std::int64_t>(whole))
                                          : lua_pushnumber(call.L, whole);
    }

private:
    static T fromTable(Call& call, int index) {
        using List = std::decay_t<decltype(std::declval<T&>().asValueVector())>;
        using Map = std::decay_t<decltype(std::declval<T&>().asValueMap())>;
        call.reserveStack(1);
        const bool isList = lua::rawGetIndex(call.L, index, 1) != LUA_TNIL;
        lua_pop(call.L, 1);
        if (isList) return T(SequenceConverter<List, T>::get(call, index));
        return T(MapConverter<Map, std::string, T>::get(call, index));
    }

    static void pushText(Call& call, const T& value) {
        Converter<std::string>::push(call, call.temporary<std::string>([&] { return std::string(value.asString()); }));
    }
    template <class List>
    static void pushList(Call& call, const List& list) {
        SequenceConverter<List, T>::push(call, list);
    }
    template <class Key, class Map>
    static void pushMap(Call& call, const Map& map) {
        MapConverter<Map, Key, T>::push(call, map);
    }
};

}  // namespace genbindings::cocos
