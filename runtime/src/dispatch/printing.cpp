// Getters and metamethods run in here, and any step may raise, so all text lives on Lua's stack.
#include "printing.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "../lifetime/objects.h"
#include "../lifetime/records.h"
#include "class_writes.h"
#include "inspection.h"
#include "metatables.h"
#include "open_state.h"
#include "scope.h"
#include "views.h"

namespace genbindings::detail {
namespace {

bool isInstanceData(const FieldBinding* field) { return (field->getter.flags & (kMethod | kProperty)) == kMethod; }
bool isInstanceField(const FieldBinding* field) { return (field->getter.flags & kMethod) != 0; }

/// Whether its contents say more about an object than its address does.
bool isValueLike(const Class& cls) {
    return cls.info != nullptr && cls.size <= kSmallValueSize && cls.info->identify == nullptr &&
           cls.counted == nullptr && (cls.flags & (kTracked | kExtensible)) == 0;
}

bool printsFields(const Class& cls) {
    return isValueLike(cls) && std::any_of(cls.allFields.begin(), cls.allFields.end(), isInstanceData);
}

bool isConfirmed(lua_State* L, Handle& handle) {
    bool alive = false;
    guarded(L, [&](Call&) { alive = confirm(handle); });
    return alive;
}

// Types, as the stubs write them.

std::string_view withoutNil(std::string_view type) {
    if (!type.empty() && type.back() == '?') type.remove_suffix(1);
    return type.size() > 2 && type.front() == '(' && type.back() == ')' ? type.substr(1, type.size() - 2) : type;
}

/// Those of the keys and the values of "V[]" or "table<K, V>".
std::pair<std::string_view, std::string_view> entryTypes(std::string_view type) {
    constexpr std::string_view kMap = "table<";
    type = withoutNil(type);
    if (type.size() > 2 && type.substr(type.size() - 2) == "[]") return {"", type.substr(0, type.size() - 2)};
    const std::size_t comma = type.find(", ");
    if (type.substr(0, kMap.size()) != kMap || comma == std::string_view::npos) return {};
    return {type.substr(kMap.size(), comma - kMap.size()), type.substr(comma + 2, type.size() - comma - 3)};
}

/// What may be nil, and is no number or boolean, may be a pointer that leads nowhere.
bool mayHoldPointer(std::string_view type) {
    return type.find('?') != std::string_view::npos && type != "integer?" && type != "number?" && type != "boolean?";
}

GB_COLD void pushQuoted(lua_State* L, int index) {
    luaL_Buffer buffer;
    const std::string_view text(lua_tostring(L, index), lua::rawLength(L, index));
    luaL_buffinit(L, &buffer);
    luaL_addstring(&buffer, "\"");
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        char shown[8] = {letter};
        if (letter == '"' || letter == '\\' || letter == '\n') {
            std::snprintf(shown, sizeof shown, "\\%c", letter == '\n' ? 'n' : letter);
        } else if (code < ' ' || code == 0x7F) {
            std::snprintf(shown, sizeof shown, "\\%03u", static_cast<unsigned>(code));
        }
        luaL_addstring(&buffer, shown);
    }
    luaL_addstring(&buffer, "\"");
    luaL_pushresult(&buffer);
}

GB_COLD void pushNumberText(lua_State* L, int index, std::string_view type) {
    type = withoutNil(type);
    lua_pushlstring(L, type.empty() ? "" : type.data(), type.size());
    if (const TableInfo* info = popEnum(L)) {
        const char* name = enumeratorAt(L, index, *info);
        if (name != nullptr) return static_cast<void>(lua_pushfstring(L, "%s.%s", info->name, name));
    }
    char text[32];
    const auto number = static_cast<double>(lua_tonumber(L, index));
    if (std::int64_t integer = 0; lua::readInteger(L, index, integer)) {
        std::snprintf(text, sizeof text, "%lld", static_cast<long long>(integer));
    } else {  // a C++ float that was 0.1 is shown as that
        std::snprintf(text, sizeof text, "%.7g", number);
        if (type.empty() || std::strtof(text, nullptr) != number) std::snprintf(text, sizeof text, "%.14g", number);
    }
    lua_pushstring(L, text);
}

/// Replaces the error value on top of the stack by a note about it.
void noteFailure(lua_State* L) {
    lua_pushfstring(L, "<error: %s>", lua_isstring(L, -1) != 0 ? lua_tostring(L, -1) : luaL_typename(L, -1));
    lua_remove(L, -2);
}

GB_COLD void pushOwnText(lua_State* L, int index) {
    if (luaL_getmetafield(L, index, "__tostring") == 0) {
        lua_pushfstring(L, "%s: %p", luaL_typename(L, index), lua_topointer(L, index));
        return;
    }
    lua_pushvalue(L, index);
    if (lua_pcall(L, 1, 1, 0) != 0 || lua_type(L, -1) != LUA_TSTRING) noteFailure(L);
}

bool isIdentifierAt(lua_State* L, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return false;
    const char* text = lua_tostring(L, index);
    const std::size_t size = std::strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789");
    return size == lua::rawLength(L, index) && *text > '9';
}

/// Returns the keys and values of its first argument, by turns in a list, and their number, up to its second.
GB_COLD int gatherEntries(lua_State* L) {
    const lua_Integer most = lua_tointeger(L, 2);
    lua_Integer count = 0;
    lua_newtable(L);
    forEachPair(L, 1, [&] {
        lua::rawSetIndex(L, 3, 2 * ++count);
        lua::rawSetIndex(L, 3, 2 * count - 1);
        return count < most;
    });
    lua_pushinteger(L, count);
    return 2;
}

/// Numbers come first, then strings, and then the other keys as they came.
struct EntryOrder {
    int rank;
    lua_Number number;
    const char* text;
    lua_Integer position;

    static int compare(const void* left, const void* right) {
        const auto& one = *static_cast<const EntryOrder*>(left);
        const auto& other = *static_cast<const EntryOrder*>(right);
        if (one.rank != other.rank) return one.rank - other.rank;
        if (one.number != other.number) return one.number < other.number ? -1 : 1;
        const int byText = std::strcmp(one.text, other.text);
        return byText != 0 ? byText : static_cast<int>(one.position - other.position);
    }
};

/// Pushes the memory that it returns.
GB_COLD const EntryOrder* pushOrder(lua_State* L, int entries, lua_Integer count) {
    auto* order = static_cast<EntryOrder*>(lua_newuserdata(L, static_cast<std::size_t>(count) * sizeof(EntryOrder)));
    for (lua_Integer i = 0; i < count; ++i) {
        const int type = lua::rawGetIndex(L, entries, 2 * i + 1);
        order[i] = {2, 0, "", i};
        if (type == LUA_TNUMBER && !std::isnan(lua_tonumber(L, -1))) order[i] = {0, lua_tonumber(L, -1), "", i};
        if (type == LUA_TSTRING) order[i] = {1, 0, lua_tostring(L, -1), i};
        lua_pop(L, 1);
    }
    std::qsort(order, static_cast<std::size_t>(count), sizeof(EntryOrder), EntryOrder::compare);
    return order;
}

// NOLINTBEGIN(misc-no-recursion): the depth is limited
class ValuePrinter {
public:
    /// A brief one writes one line, runs no property's getter, and follows no pointer.
    ValuePrinter(lua_State* thread, bool brief, int maxDepth)
        : L(thread), brief_(brief), maxDepth_(maxDepth), entriesLeft_(brief ? 64 : 100000) {
        lua_newtable(L);
        seen_ = lua_gettop(L);
    }

    /// Replaces the value on top of the stack by its text.
    GB_COLD void print(std::string_view type, bool withProperties = true) {
        luaL_checkstack(L, LUA_MINSTACK, nullptr);
        const int index = lua_gettop(L);
        if (lua_islightuserdata(L, index) || (depth_ == 0 && lua_type(L, index) == LUA_TNUMBER))
            resolveHandle(L, index);
        if (Handle* handle = toHandle(L, index)) {
            pushObject(*handle, index, type, withProperties);
        } else if (lua_type(L, index) == LUA_TNUMBER) {
            pushNumberText(L, index, type);
        } else if (lua_type(L, index) == LUA_TSTRING) {
            pushQuoted(L, index);
        } else if (lua_isnil(L, index) || lua_isboolean(L, index)) {
            lua_pushstring(L, lua_isnil(L, index) ? "nil" : (lua_toboolean(L, index) != 0 ? "true" : "false"));
        } else if (lua_islightuserdata(L, index) && lua_touserdata(L, index) == nullptr) {
            lua_pushstring(L, "genbindings.null");
        } else if (lua_istable(L, index) || luaL_getmetafield(L, index, "__pairs") != 0) {
            const Class* cls = classOfTable(stateOf(L), L, index);
            const char* title = cls != nullptr ? lua_pushfstring(L, "class %s: ", cls->name) : "";
            pushBraces(index, title, [&](int items) { addEntries(items, index, type); });
        } else {
            pushOwnText(L, index);
        }
        lua_replace(L, index);
        lua_settop(L, index);
    }

private:
    static constexpr std::size_t kLineWidth = 80;

    GB_COLD void pushObject(Handle& handle, int index, std::string_view type, bool withProperties) {
        const Class& cls = *handle.cls;
        if (!isConfirmed(L, handle)) return static_cast<void>(lua_pushfstring(L, "%s: dead", cls.name));
        if (viewAt(L, index) != nullptr) {
            return pushBraces(index, "", [&](int items) { addEntries(items, index, type); });
        }
        const bool hasOwnText = cls.hasOperator(kToString) || pushScriptMetamethod(cls, L, "__tostring");
        const int peer = pushPeerIfAny(L, handle, index) ? lua_gettop(L) : 0;
        const bool hasFields = peer != 0 || std::any_of(cls.allFields.begin(), cls.allFields.end(), isInstanceField);
        if (hasOwnText && (brief_ ? depth_ != 0 : !hasFields)) return pushOwnText(L, index);
        const char* title = pushTitle(L, handle, index);
        if (brief_ ? !printsFields(cls) : !hasFields && !cls.hasOperator(kPairs)) {
            return static_cast<void>(lua_pushfstring(L, "%s: %p", title, handle.object));
        }
        pushBraces(index, lua_pushfstring(L, "%s: ", title), [&](int items) {
            // NOLINTNEXTLINE(modernize-loop-convert): Lua code may run
            for (std::size_t i = 0; i < cls.allFields.size(); ++i) {
                const FieldBinding* field = cls.allFields[i];
                const bool isShown = withProperties && !brief_ ? isInstanceField(field) : isInstanceData(field);
                if (isShown && !addField(items, index, cls, *field)) return;
            }
            if (peer != 0) addEntries(items, peer, {});
            if (!brief_ && cls.hasOperator(kPairs)) addEntries(items, index, {});
        });
    }

    /// `fill` adds the texts of the items to a list. What fits on one line is written again wherever it occurs.
    template <class Fill>
    void pushBraces(int index, const char* title, Fill fill) {
        lua_pushvalue(L, index);
        if (lua::rawGet(L, seen_) != LUA_TNIL || depth_ >= maxDepth_) {
            lua_pushfstring(L, "%s%s", title, lua_isnil(L, -1) ? "{...}" : lua_tostring(L, -1));
            return;
        }
        remember(index, "<cycle>");
        lua_newtable(L);
        const int items = lua_gettop(L);
        ++depth_;
        fill(items);
        --depth_;
        remember(index, pushJoined(items, title) ? nullptr : "<shown above>");
    }

    void remember(int index, const char* note) {
        lua_pushvalue(L, index);
        lua_pushstring(L, note);
        lua_rawset(L, seen_);
    }

    /// Says whether it took one line.
    GB_COLD bool pushJoined(int items, const char* title) {
        const auto count = static_cast<lua_Integer>(lua::rawLength(L, items));
        std::size_t width = std::strlen(title);
        for (lua_Integer i = 1; i <= count; lua_pop(L, 1), ++i) {
            lua::rawGetIndex(L, items, i);
            width += std::strchr(lua_tostring(L, -1), '\n') != nullptr ? kLineWidth + 1 : lua::rawLength(L, -1) + 2;
        }
        const bool isOneLine = brief_ || width <= kLineWidth || count == 0;
        luaL_Buffer buffer;
        luaL_buffinit(L, &buffer);
        const auto startLine = [&](int indent) {
            luaL_addstring(&buffer, "\n");
            for (int level = 0; level < indent; ++level) luaL_addstring(&buffer, "  ");
        };
        luaL_addstring(&buffer, title);
        luaL_addstring(&buffer, "{");
        for (lua_Integer i = 1; i <= count; ++i) {
            if (i > 1) luaL_addstring(&buffer, isOneLine ? ", " : ",");
            if (!isOneLine) startLine(depth_ + 1);
            lua::rawGetIndex(L, items, i);
            luaL_addvalue(&buffer);
        }
        if (!isOneLine) startLine(depth_);
        luaL_addstring(&buffer, "}");
        luaL_pushresult(&buffer);
        return isOneLine;
    }

    void popItem(int items) { lua::rawSetIndex(L, items, static_cast<lua_Integer>(lua::rawLength(L, items)) + 1); }

    bool takeRoom(int items) {
        if (--entriesLeft_ >= 0) return true;
        lua_pushliteral(L, "...");
        popItem(items);
        return false;
    }

    GB_COLD bool addField(int items, int object, const Class& cls, const FieldBinding& field) {
        if (!takeRoom(items)) return false;
        lua_pushfstring(L, "%s = ", field.key);
        if (brief_ && mayHoldPointer(field.field->type)) {
            lua_pushliteral(L, "...");
        } else {
            lua_pushcfunction(L, indexAnyObject);
            lua_pushvalue(L, object);
            lua_pushstring(L, field.key);
            const bool failed = lua_pcall(L, 2, 1, 0) != 0;
            // A property such as `normalized` would go on giving new values.
            const Handle* value = toHandle(L, -1);
            const bool recurs = !isInstanceData(&field) && value != nullptr && value->cls == &cls && isValueLike(cls);
            failed ? noteFailure(L) : print(field.field->type, !recurs);
        }
        lua_concat(L, 2);
        popItem(items);
        return true;
    }

    GB_COLD void addEntries(int items, int container, std::string_view type) {
        const int entries = lua_gettop(L) + 1;
        lua_pushcfunction(L, gatherEntries);
        lua_pushvalue(L, container);
        lua_pushinteger(L, entriesLeft_ + 1);
        if (lua_pcall(L, 2, 2, 0) != 0) {
            noteFailure(L);
            return popItem(items);
        }
        const lua_Integer count = lua_tointeger(L, -1);
        const EntryOrder* order = pushOrder(L, entries, count);
        const auto [keyType, valueType] = entryTypes(type);
        bool isList = keyType.empty();
        for (lua_Integer i = 0; i < count && takeRoom(items); ++i) {
            isList = isList && order[i].rank == 0 && order[i].number == static_cast<lua_Number>(i + 1);
            isList ? static_cast<void>(lua_pushliteral(L, "")) : pushKey(entries, order[i].position, keyType);
            lua::rawGetIndex(L, entries, 2 * order[i].position + 2);
            print(valueType);
            lua_concat(L, 2);
            popItem(items);
        }
        lua_settop(L, entries - 1);
    }

    GB_COLD void pushKey(int entries, lua_Integer position, std::string_view type) {
        lua::rawGetIndex(L, entries, 2 * position + 1);
        const bool isPlain = isIdentifierAt(L, -1);
        if (!isPlain) print(type);
        lua_pushfstring(L, isPlain ? "%s = " : "[%s] = ", lua_tostring(L, -1));
        lua_remove(L, -2);
    }

    lua_State* L;
    bool brief_;
    int maxDepth_;
    int entriesLeft_;
    int seen_ = 0;  // the stack index of a table: a value -> what stands for it from now on
    int depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

int pushPrinted(lua_State* L, bool brief, int maxDepth) {
    lua_settop(L, 1);
    ValuePrinter printer(L, brief, maxDepth);
    lua_pushvalue(L, 1);
    printer.print({});
    return 1;
}

}  // namespace

const char* pushTitle(lua_State* L, const Handle& handle, int index) {
    const int top = lua_gettop(L);
    const bool named = pushPeerIfAny(L, handle, index) && luaL_getmetafield(L, -1, "__name") != 0;
    if (!named || lua_type(L, -1) != LUA_TSTRING) lua_pushstring(L, handle.cls->name);
    lua_insert(L, top + 1);
    lua_settop(L, top + 1);
    return lua_tostring(L, -1);
}

GB_COLD int printObject(lua_State* L) { return pushPrinted(L, true, 4); }

GB_COLD int dumpValue(lua_State* L) {
    constexpr lua_Integer kUsualDepth = 8;
    const lua_Integer depth = luaL_optinteger(L, 2, kUsualDepth);
    luaL_argcheck(L, depth >= 0 && depth <= Nested::kMaxDepth, 2, "expected a depth from 0 to 100");
    return pushPrinted(L, false, static_cast<int>(depth));
}

}  // namespace genbindings::detail
