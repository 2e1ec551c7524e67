// What a call does to the lifetimes of its objects, as a constant table:
//
//     static constexpr gb::Effect effects[] = {gb::adds(gb::kSelf, 1, "Node::children_"),
//                                              gb::replaces(1, gb::kSelf, "Node::parent_")};
//     gb::apply(call, effects);
//
// A holder or a value is an argument's position from 1, or one of the constants below. A table argument stands for
// the objects and strings that were read from it, and nil or an omitted argument for none.
//
// A place is a string literal that names a member or variable, and is the same in every function and module. The
// place "" is one that is not understood: only a `releases` rule takes anything out of it.
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/call.h"

namespace genbindings {

inline constexpr int kSelf = 0;  // in a constructor, the new object
inline constexpr int kResult = -1;
inline constexpr int kState = -2;  // holds for static storage

struct Effect {
    enum class Kind : std::uint8_t {
        Add,
        AddMany,
        Copy,
        Replace,
        Remove,
        RemoveEvery,
        Clear,
        Release,
        ReleaseAll,
        Adopt,
        Disown,
        Delete,
        MayDelete,
        Escape,
        Origin,
        Stay,
        Wander
    };
    /// The positions of the arguments that choose an element of a place. Numbers, strings and booleans count by
    /// value, and objects by address, so an object that C++ compares by value is no key. Under a value that cannot be
    /// a key, such as a table or NaN, things are added and nothing is taken out.
    struct Keys {
        std::uint8_t positions[8];
    };

    Kind kind;
    std::int16_t holder;
    std::int16_t value;
    const char* text;  // the place, or for MayDelete the remedy
    Keys keys{};
    TypeKey exactType = nullptr;

    /// For what is deleted through a `T*`. Unless T has a virtual destructor, a derived object is refused.
    template <class T>
    constexpr Effect as() const {
        return {kind, holder, value, text, keys, std::has_virtual_destructor_v<T> ? nullptr : typeKey<T>};
    }
};

namespace detail {
constexpr Effect effect(Effect::Kind kind, int holder, int value, const char* text = "", Effect::Keys keys = {}) {
    return {kind, static_cast<std::int16_t>(holder), static_cast<std::int16_t>(value), text, keys};
}
}  // namespace detail

// Keeping. It starts before the C++ call, and stays if that throws.

/// One more occurrence of the value.
constexpr Effect adds(int holder, int value, const char* place = "", Effect::Keys keys = {}) {
    return detail::effect(Effect::Kind::Add, holder, value, place, keys);
}
/// Any number of occurrences, so that `removes` never takes the last.
constexpr Effect addsMany(int holder, int value, const char* place = "", Effect::Keys keys = {}) {
    return detail::effect(Effect::Kind::AddMany, holder, value, place, keys);
}
/// For a value that is copied: adds what the original keeps. With `clears`, in place of the last copy's.
constexpr Effect copies(int holder, int value, const char* place = "", Effect::Keys keys = {}) {
    return detail::effect(Effect::Kind::Copy, holder, value, place, keys);
}
/// `clears` and `adds` in one.
constexpr Effect replaces(int holder, int value, const char* place, Effect::Keys keys = {}) {
    return detail::effect(Effect::Kind::Replace, holder, value, place, keys);
}

// Letting go. It happens once the call has succeeded, and spares what this call or a nested one has stored.

/// One occurrence of the value.
constexpr Effect removes(int holder, int value, const char* place) {
    return detail::effect(Effect::Kind::Remove, holder, value, place);
}
constexpr Effect removesEvery(int holder, int value, const char* place) {
    return detail::effect(Effect::Kind::RemoveEvery, holder, value, place);
}
/// All of the place, or what is under those keys. What the place has adopted counts as deleted.
constexpr Effect clears(int holder, const char* place, Effect::Keys keys = {}) {
    return detail::effect(Effect::Kind::Clear, holder, 0, place, keys);
}
/// A `releases` rule: the value leaves every place of the holder, but for those that `replaces` has filled.
constexpr Effect releases(int holder, int value) { return detail::effect(Effect::Kind::Release, holder, value); }
/// A `releases` rule for a whole function: all goes but what `replaces` has stored.
constexpr Effect releasesAll(int holder) { return detail::effect(Effect::Kind::ReleaseAll, holder, 0); }

// Raw ownership. An object that Lua constructs can pass to C++ only if its class is on the heap.

/// The holder will delete the value, whose handle goes on as a borrow of the holder. It is refused if a known owner
/// has it. Where a constructor gives its own object away, that is kResult.
constexpr Effect adopts(int holder, int value, const char* place = "", Effect::Keys keys = {}) {
    return detail::effect(Effect::Kind::Adopt, holder, value, place, keys);
}
/// Beside `adopts`: the holder's member of that plain name may own the value, since the call takes it out or leaves it
/// there. kState is any holder.
constexpr Effect takesFrom(int holder, int value, const char* member) {
    return detail::effect(Effect::Kind::Origin, holder, value, member);
}
/// Beside `adopts`: a value that this member of the holder owns stays with it, since the call only marks it for
/// deletion.
constexpr Effect leavesIn(int holder, int value, const char* member) {
    return detail::effect(Effect::Kind::Stay, holder, value, member);
}
/// After `adopts`: C++ may hand the value on to another holder, so what it keeps outlasts this one.
constexpr Effect wanders(int value) { return detail::effect(Effect::Kind::Wander, kState, value); }
/// `removesEvery`, and if that place had adopted the value, it is Lua's again.
constexpr Effect disowns(int holder, int value, const char* place) {
    return detail::effect(Effect::Kind::Disown, holder, value, place);
}
/// The call deletes the value. It is refused if it is in use, kept by a place that the call does not take it from,
/// or adopted by an object that the call is not given.
constexpr Effect deletes(int value) { return detail::effect(Effect::Kind::Delete, kState, value); }
/// Refuses a value that Lua owns, with an error that ends in `remedy`.
constexpr Effect mayDelete(int value, const char* remedy) {
    return detail::effect(Effect::Kind::MayDelete, kState, value, remedy);
}
/// The value reaches unread code. If it is Lua's only as a `Fresh` result, it becomes a borrow.
constexpr Effect escapes(int value) { return detail::effect(Effect::Kind::Escape, kState, value); }

/// Goes after all other checks, just before C++ is called; in a constructor, after Call::storage. The order of the
/// effects does not matter, and if one is refused, none happens.
void apply(Call& call, List<Effect> effects);
/// For the effects that name kResult, which is the `results` values on top of the stack. Returns `results`.
int applyToResult(Call& call, List<Effect> effects, int results);
/// For removals before the call, from a holder that is on top of the stack and goes by kResult.
void applyWithHolder(Call& call, List<Effect> effects);

}  // namespace genbindings

#include "genbindings/restore_macros.h"
