// Lua functions as C function pointers with user data.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/callback.h"

namespace genbindings {
namespace detail {

/// A token for the user-data pointer of a C callback. Unlike an address, it is harmless once stale.
void* registerCCallback(Call& call, int position);
Reference findCCallback(void* token);

template <std::size_t UserData, class Result, class... Parameters>
struct CCallbackThunk {
    template <std::size_t I>
    static constexpr std::size_t kSkipping = I < UserData ? I : I + 1;

    template <std::size_t... I>
    static Result forward(std::tuple<Parameters&...> arguments, std::index_sequence<I...>) {
        using All = std::tuple<Parameters...>;
        Reference function = findCCallback(erased(std::get<UserData>(arguments)));
        if (!function) return fallback<Result>();
        const Callback<Result(std::tuple_element_t<kSkipping<I>, All>...)> callback(std::move(function));
        GB_TRY(All) {
            return callback(std::get<kSkipping<I>>(arguments)...);
        } GB_CATCH(const ScriptError&) {  // the state closed meanwhile, and C frames cannot be unwound
            return fallback<Result>();
        }
    }
    static Result call(Parameters... arguments) {
        return forward(std::tie(arguments...), std::make_index_sequence<sizeof...(Parameters) - 1>());
    }
};

}  // namespace detail

/// A Lua function as a function pointer, whose parameter number `UserData` (from 0) is the user data.
template <std::size_t UserData, class Signature>
struct CCallback;

template <std::size_t UserData, class Result, class... Parameters>
struct CCallback<UserData, Result(Parameters...)> {
    CCallback(Call& call, int position)
        : userData(detail::registerCCallback(call, position)),
          function(userData != nullptr ? detail::CCallbackThunk<UserData, Result, Parameters...>::call : nullptr) {}

    void* userData;
    Result (*function)(Parameters...);
};

/// Ranks a parameter that takes any Lua function.
struct AnyFunction {};
template <>
struct Converter<AnyFunction> {
    static AnyFunction get(Call& /*call*/, int /*index*/) { return {}; }
    static int match(Call& call, int index) { return detail::matchFunction(call, index); }
};

}  // namespace genbindings

#include "genbindings/restore_macros.h"
