#include "errors.h"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "classes.h"
#include "genbindings/containers.h"
#include "handles.h"
#include "link.h"
#include "passage.h"
#include "protect.h"

namespace genbindings {
namespace detail {
namespace {

std::string decimal(long long value) {
    char text[24];
    std::snprintf(text, sizeof text, "%lld", value);
    return text;
}

std::string numberText(lua_State* L, int index) {
    std::int64_t integer = 0;
    if (lua::readInteger(L, index, integer)) return decimal(integer);
    char text[32];
    std::snprintf(text, sizeof text, "%.14g", static_cast<double>(lua_tonumber(L, index)));
    return text;
}

bool isStaleId(const State& state, RecordId id) {
    return id.slot != 0 && id.slot < state.slotCount && id.generation != 0 &&
           id.generation < state.record(id.slot).generation;
}

/// Where a parameter starts in "f(a: integer, b?: fun(x: T, y: U))", counting from 1.
const char* parameterIn(const char* signature, int position) {
    int depth = 0;
    for (const char* at = signature; *at != '\0'; ++at) {
        if (std::strchr("(<[{", *at) != nullptr) ++depth;
        if (std::strchr(")>]}", *at) != nullptr && --depth == 0) break;
        if (depth == 1 && (*at == '(' || *at == ',') && --position == 0) return at + 1 + std::strspn(at + 1, " ");
    }
    return "";
}

std::string_view parameterName(const char* signature, int position) {
    const char* name = parameterIn(signature, position);
    return {name, std::strcspn(name, "?:,)")};
}

/// The type that the stubs give an argument or a field's value, and all that follows it.
GB_COLD const char* declaredType(const Call& call, int index) {
    if (call.overload == nullptr || call.binding == nullptr || call.path != nullptr) return "";
    if (const Class* owner = call.binding->owner) {
        for (const FieldBinding* field : owner->ownFields) {
            if (&field->binding == call.binding) return field->field->type;
        }
    }
    const char* parameter = parameterIn(call.overload->signature, index - call.firstArgument + 1);
    parameter += std::strcspn(parameter, ":,)");
    return *parameter == ':' ? parameter + std::strlen(": ") : "";
}

/// An enum's values are integers, but that is not how a script writes them.
GB_COLD std::string enumHint(const Call& call, int index) {
    const char* type = declaredType(call, index);
    const std::string_view name(type, std::strcspn(type, "?,)"));
    const bool isEnum =
        name.find('.') != std::string_view::npos && name.find_first_of("|[<( ") == std::string_view::npos;
    return isEnum ? join({"; use a value of ", name}) : "";
}

/// "[2].name", outermost first.
GB_COLD std::string pathText(Call& call, const Nested* nested) {
    constexpr int kLevelsShown = 8;
    std::string text;
    for (; nested != nullptr; nested = nested->outer) {
        if (nested->depth > kLevelsShown) {
            text = "...";
        } else if (nested->keyIndex == 0) {
            if (nested->element != 0) text = join({"[", decimal(static_cast<long long>(nested->element)), "]", text});
        } else if (lua_type(call.L, nested->keyIndex) == LUA_TSTRING) {
            text = join({".", std::string_view(lua_tostring(call.L, nested->keyIndex)).substr(0, 40), text});
        } else if (lua_type(call.L, nested->keyIndex) == LUA_TNUMBER) {
            text = join({"[", numberText(call.L, nested->keyIndex), "]", text});
        } else {
            text = join({"[", describe(call, nested->keyIndex), "]", text});
        }
    }
    return text;
}

GB_COLD std::string placeOf(Call& call, int index) {
    for (const Nested* nested = call.path; nested != nullptr; nested = nested->outer) index = nested->table;
    const std::string path = pathText(call, call.path);
    const std::string_view at = path.empty() ? "" : " at ";
    if (call.overload == nullptr) {
        if ((call.flags & kInvocation) != 0) {
            const char* method = static_cast<Invocation&>(call).method();
            if (method != nullptr) return join({"bad result from the override of ", method, at, path});
            return join({"bad result from a Lua function", at, path});
        }
        return join({"bad argument #", decimal(index), at, path});
    }
    const char* signature = call.overload->signature;
    const int position = index - call.firstArgument + 1;
    if (position <= 0) return join({"bad self", at, path});
    if (std::strchr(signature, '(') == nullptr) return join({"bad value", at, path});
    const std::string_view name = parameterName(signature, position);
    const std::string_view quote = name.empty() ? "" : "'";
    return join({"bad argument #", decimal(position), name.empty() ? "" : " ", quote, name, quote, at, path});
}

GB_COLD std::string signaturesOf(const Binding& binding) {
    std::string text;
    for (const Overload& overload : binding.overloads) {
        text += join({"\n  ", overload.signature, (overload.flags & kConst) != 0 ? " const" : ""});
    }
    return text;
}

/// Whether an overload that refuses the nil at a stack index would take null there.
GB_COLD bool wouldTakeNull(Call& call, const Binding& binding, int index, int position) {
    if (!call.isNil(index) || !hasStack(call.L, 4)) return false;
    lua_pushlightuserdata(call.L, nullptr);
    const bool found = std::any_of(binding.overloads.begin(), binding.overloads.end(), [&](const Overload& overload) {
        if (overload.matchers == nullptr || position >= overload.maxArguments) return false;
        const Matcher match = overload.matchers[position];
        return match(call, index) >= kNoMatch && match(call, lua_gettop(call.L)) < kNoMatch;
    });
    lua_pop(call.L, 1);
    return found;
}

/// "file:line: " of the nearest Lua function, which may be beyond a pcall.
GB_COLD std::string scriptPosition(lua_State* L) {
    lua_Debug frame;
    for (int level = 1; level < 8 && lua_getstack(L, level, &frame) != 0; ++level) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline > 0) return join({frame.short_src, ":", decimal(frame.currentline), ": "});
    }
    return {};
}

GB_COLD std::string functionName(const Call& call) {
    if (call.binding == nullptr) return {};
    const char* signature = (call.overload != nullptr ? call.overload : call.binding->overloads.first)->signature;
    const std::string_view scope = call.binding->scope;
    return join({scope, scope.empty() ? "" : ".", nameIn(signature), ": "});
}

}  // namespace

GB_COLD std::string textOf(const std::exception_ptr& exception) {
    try {
        std::rethrow_exception(exception);
    } catch (const std::exception& error) {
        return error.what();
    } catch (const std::string& text) {
        return text;
    } catch (const char* text) {
        return text != nullptr ? text : "";
    } catch (...) {
        return "a C++ exception that is no std::exception";
    }
}

GB_COLD std::string join(std::initializer_list<std::string_view> parts) {
    std::string text;
    for (const std::string_view part : parts) text += part;
    return text;
}

std::string_view nameIn(const char* signature) { return {signature, std::strcspn(signature, "(")}; }

GB_COLD std::string describeDeath(const Handle& handle) {
    const auto death = static_cast<Death>(handle.tag & kDeathMask);
    const char* fate = death == Death::Moved       ? "that was moved to C++"
                       : death == Death::Finalized ? "that was finalized"
                       : death == Death::Displaced ? "that its owner has moved or freed; get it again"
                       : death == Death::Expired   ? "that was valid only during its callback; copy what you need there"
                                                   : "that was destroyed";
    return join({handle.cls->name, " ", fate});
}

GB_COLD std::string describe(Call& call, int index) {
    if (const Handle* handle = toHandle(call.L, index)) {
        if (!handle->alive()) return describeDeath(*handle);
        return join({handle->isConst() ? "const " : "", handle->cls->name});
    }
    if (const Handle* handle = findHandle(call, index)) return join({"the id of a ", handle->cls->name});
    const int type = lua_type(call.L, index);
    if (type == LUA_TNUMBER) {
        const char* hint = isStaleId(*call.state, idAt(call.L, index)) ? " (the id of a destroyed object)" : "";
        return join({"number ", numberText(call.L, index), hint});
    }
    if (type == LUA_TLIGHTUSERDATA)
        return lua_touserdata(call.L, index) != nullptr ? "light userdata" : "genbindings.null";
    if (const Class* cls = classOfTable(*call.state, call.L, index)) return join({"the class ", cls->name, " itself"});
    if (hasStack(call.L, 3) && extendedClass(*call.state, call.L, index) != nullptr) return "a Lua subclass itself";
    return lua_typename(call.L, type);
}

GB_COLD void refuseCall(std::initializer_list<std::string_view> parts) { throw Refusal(join(parts)); }

GB_COLD void throwBadAlloc() { throw std::bad_alloc(); }
GB_COLD void throwNoFunction() { throw std::bad_function_call(); }
GB_COLD void throwNoResult() { throw ScriptError("a Lua callback gave no result, and its result type has no default"); }

GB_COLD void refuseArity(Call& call) {
    const Overload& overload = *call.overload;
    const std::string most = decimal(overload.maxArguments);
    const bool exact = overload.minArguments == overload.maxArguments;
    refuseCall({"expected ", exact ? "" : join({decimal(overload.minArguments), " to "}), most,
                exact && most == "1" ? " argument" : " arguments", ", got ", decimal(call.count),
                signaturesOf(*call.binding)});
}

GB_COLD void refuseOverloads(Call& call, const Binding* const* bindings, std::size_t count) {
    const bool isMethod = (call.binding->overloads.first->flags & kMethod) != 0 && count == 1;
    const int first = isMethod || classOfTable(*call.state, call.L, 1) != nullptr ? 2 : 1;
    std::string given;
    bool meansNull = false;
    for (int index = first; index <= lua_gettop(call.L); ++index) {
        given += join({index == first ? "" : ", ", describe(call, index)});
        meansNull = meansNull || wouldTakeNull(call, **bindings, index, index - first);
    }
    std::string expected;
    for (std::size_t i = 0; i < count; ++i) expected += signaturesOf(*bindings[i]);
    refuseCall({"no overload", isMethod ? join({" of ", describe(call, 1)}) : "", " takes (", given, ")",
                meansNull ? kIfNullIsMeant : "", "; expected one of:", expected});
}

GB_COLD void refuseAlternatives(Call& call, int index) {
    const bool listsTypes = call.overload != nullptr && std::strchr(call.overload->signature, '(') != nullptr;
    const bool addsSignature = listsTypes && call.binding->overloads.count == 1;  // refuse() adds those of overloads
    call.refuse(index, join({"expected one of the variant's types, got ", describe(call, index),
                             addsSignature ? signaturesOf(*call.binding) : ""}));
}

GB_COLD void throwScriptError(Call& call) {
    std::size_t size = 0;
    const char* text = lua_type(call.L, -1) == LUA_TSTRING ? lua_tolstring(call.L, -1, &size) : nullptr;
    const std::string message = text != nullptr ? std::string(text, size) : join({"error: ", describe(call, -1)});
    Reference value = tryReference(call, -1);
    lua_pop(call.L, 1);
    throw ScriptError(message, std::move(value), thrownAs(call, message));
}

GB_COLD void pushError(Call& call, const std::exception_ptr& exception) noexcept {
    lua_State* L = call.L;
    try {
        std::string message;
        try {
            std::rethrow_exception(exception);
        } catch (const ScriptError& error) {
            rememberThrown(call.outer, error.cause(), error.what());
            if (belongsTo(error.value(), *call.state)) return error.value().push(call);
            message = error.what();
        } catch (const Refusal& refusal) {
            message = join({scriptPosition(L), functionName(call), refusal.what()});
        } catch (...) {
            const std::string* earlier = messageOf(call, exception);
            message = earlier != nullptr ? *earlier : join({scriptPosition(L), functionName(call), textOf(exception)});
            rememberThrown(call.outer, exception, message);
        }
        ProtectedJob job{[](void* context) {
                             const auto& [thread, text] = *static_cast<std::pair<lua_State*, std::string*>*>(context);
                             lua_pushlstring(thread, text->data(), text->size());
                         },
                         nullptr, nullptr};
        std::pair<lua_State*, std::string*> context(L, &message);
        job.context = &context;
        runJob(*call.state, L, job, 0, 0);  // if it fails, Lua's own error takes the message's place
        if (job.exception) lua_pushnil(L);
    } catch (...) {
        lua_pushnil(L);
    }
}

GB_COLD void reportError(State& state, const std::exception_ptr& exception) noexcept {
    try {
        const std::string text = textOf(exception);
        if (!state.errorHandler) {
            std::fprintf(stderr, "genbindings: %s\n", text.c_str());
            return;
        }
        const auto handler = state.errorHandler;  // it may replace itself
        handler(text);
    } catch (...) {
        std::fputs("genbindings: the error handler failed\n", stderr);
    }
}

GB_COLD void raise(lua_State* L, const char* first, const char* second, const char* third, const char* fourth) {
    lua_Debug frame;
    int level = 1;
    while (level < 8 && lua_getstack(L, level, &frame) != 0 && lua_getinfo(L, "l", &frame) != 0 &&
           frame.currentline <= 0) {
        ++level;
    }
    luaL_where(L, level);
    lua_pushfstring(L, "%s%s%s%s", first, second, third, fourth);
    lua_concat(L, 2);
    lua_error(L);
    std::abort();
}

const char* keyText(lua_State* L, int index) {
    return lua_isstring(L, index) != 0 ? lua_tostring(L, index) : luaL_typename(L, index);
}

}  // namespace detail

GB_COLD void Call::refuse(int index, const std::string& problem) {
    const bool overloaded = binding != nullptr && binding->overloads.count > 1;
    const std::string place = detail::placeOf(*this, index);
    throw detail::Refusal(detail::join({place, ": ", problem, overloaded ? detail::signaturesOf(*binding) : ""}),
                          place.size() - detail::pathText(*this, path).size());
}

GB_COLD void Call::mismatch(int index, const char* expected) {
    const std::string hint = std::strcmp(expected, "integer") == 0 ? detail::enumHint(*this, index) : "";
    refuse(index, detail::join({"expected ", expected, ", got ", detail::describe(*this, index), hint}));
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): wrappers call it like its neighbours
GB_COLD void Call::fail(const char* problem) { detail::refuseCall({problem}); }

}  // namespace genbindings
